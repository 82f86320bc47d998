package main

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"math/rand/v2"
	"strconv"
	"time"
)

const (
	fleetDevices = 2000
	fleetEvents  = 20_000
	// Each device reports once in so many seconds, at a second of its own.
	reportPeriod = 60
	// One device in so many is retired at some point of the history.
	retiredShare = 100
	// presentShare is a little under the share of readings that outages and retirement leave.
	presentShare = 0.98
)

// historyEnd is where a history of any length ends and live readings begin, so that queries can name its last day.
var historyEnd = time.Date(2024, 6, 1, 0, 0, 0, 0, time.UTC).Unix()

// historyStart returns the second at which a history must start to hold at least so many readings.
func historyStart(readings int) int64 {
	return historyEnd - reportPeriod*int64(math.Ceil(float64(readings)/(fleetDevices*presentShare)))
}

var machineStates = [...]string{"running", "running", "running", "running", "idle", "idle", "maintenance", "fault"}

// reading is a row of the table readings. NaN and a fault of 0 stand for NULL.
type reading struct {
	second                                              int64
	device                                              int
	temperature, humidity, pressure, vibration, battery float64
	rssi                                                int
	energy                                              int64
	state                                               string
	fault                                               int
}

// sensor is one device. Its last reading holds the true values, which drift, and to which each report adds noise.
type sensor struct {
	reading
	usualTemperature, usualHumidity float64
	hasHygrometer                   bool
	// Before silentUntil its readings are lost. Before offlineUntil it keeps them in held, and sends them late.
	retiredAt, silentUntil, offlineUntil int64
	held                                 []reading
}

// fleetReadings gives the readings that arrive from one second until another, in the order in which they do.
// Devices are retired between start and historyEnd.
func fleetReadings(start, end int64) iter.Seq[reading] {
	return func(yield func(reading) bool) {
		random := rand.New(rand.NewPCG(3, 4))
		var due [reportPeriod][]*sensor
		for device := 1; device <= fleetDevices; device++ {
			phase := random.IntN(reportPeriod)
			due[phase] = append(due[phase], newSensor(random, device, start))
		}
		for second := start; second < end; second++ {
			daylight := math.Sin(2 * math.Pi * float64(second%86400) / 86400)
			for _, s := range due[second%reportPeriod] {
				for _, r := range s.report(random, second, daylight) {
					if !yield(r) {
						return
					}
				}
			}
		}
	}
}

func newSensor(random *rand.Rand, device int, start int64) *sensor {
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	s := &sensor{
		usualTemperature: between(5, 35), usualHumidity: between(30, 75), hasHygrometer: random.IntN(10) > 0,
		retiredAt: math.MaxInt64,
	}
	s.reading = reading{
		device: device, temperature: s.usualTemperature, humidity: s.usualHumidity, pressure: between(960, 1030),
		battery: between(3.5, 4.2), rssi: -50 - random.IntN(45), energy: random.Int64N(50_000_000), state: "running",
	}
	if life := random.Float64(); device%retiredShare == 0 {
		s.retiredAt = start + int64(life*float64(historyEnd-start))
	}
	return s
}

// report takes a reading, and returns those that the device sends now.
func (s *sensor) report(random *rand.Rand, second int64, daylight float64) []reading {
	s.drift(random, daylight)
	switch random.IntN(4000) {
	case 0:
		s.silentUntil = second + reportPeriod*random.Int64N(60)
	case 1, 2:
		s.offlineUntil = second + reportPeriod*random.Int64N(40)
	}
	if second >= s.retiredAt || second < s.silentUntil {
		return nil
	}
	s.held = append(s.held, s.measure(random, second))
	if second < s.offlineUntil {
		return nil
	}
	sent := s.held
	s.held = s.held[:0]
	return sent
}

func (s *sensor) drift(random *rand.Rand, daylight float64) {
	s.temperature += 0.02*(s.usualTemperature+5*daylight-s.temperature) + 0.05*random.NormFloat64()
	s.humidity += 0.02*(s.usualHumidity-10*daylight-s.humidity) + 0.2*random.NormFloat64()
	s.pressure += 0.03 * random.NormFloat64()
	if s.battery -= 0.0001; s.battery < 3.3 {
		s.battery = 4.2
	}
	if random.IntN(100) == 0 {
		s.state, s.fault = machineStates[random.IntN(len(machineStates))], 0
		if s.state == "fault" {
			s.fault = 100 + random.IntN(20)
		}
	}
	if s.state == "running" {
		s.energy += 20 + random.Int64N(30)
	}
}

func (s *sensor) measure(random *rand.Rand, second int64) reading {
	r := s.reading
	if r.second = second; random.IntN(20) == 0 {
		r.second -= 1 + random.Int64N(2)
	}
	r.temperature += 0.05 * random.NormFloat64()
	r.humidity += 0.5 * random.NormFloat64()
	r.rssi += int(3 * random.NormFloat64())
	if r.vibration = 0.1 * random.ExpFloat64(); r.state == "running" {
		r.vibration = 1 + 8*r.vibration
	}
	if random.IntN(200) == 0 {
		r.temperature, r.humidity = math.NaN(), math.NaN()
	}
	if !s.hasHygrometer {
		r.humidity = math.NaN()
	}
	return r
}

// rowSyntax is how a row's values are written: in CSV, or in an INSERT.
type rowSyntax struct{ quote, null string }

var csvSyntax, sqlSyntax = rowSyntax{}, rowSyntax{quote: "'", null: "null"}

func (r reading) appendTo(line []byte, syntax rowSyntax) []byte {
	integer := func(value int64) { line = strconv.AppendInt(append(line, ','), value, 10) }
	null := func() { line = append(append(line, ','), syntax.null...) }
	decimal := func(value, unit float64) {
		if math.IsNaN(value) {
			null()
		} else { // adding 0 turns -0 into 0
			line = strconv.AppendFloat(append(line, ','), math.Round(value*unit)/unit+0, 'f', -1, 64)
		}
	}
	line = time.Unix(r.second, 0).UTC().AppendFormat(append(line, syntax.quote...), time.DateTime)
	line = append(line, syntax.quote...)
	integer(int64(r.device))
	decimal(r.temperature, 100)
	decimal(r.humidity, 10)
	decimal(r.pressure, 10)
	decimal(r.vibration, 100)
	decimal(r.battery, 100)
	integer(int64(r.rssi))
	integer(r.energy)
	line = append(append(append(append(line, ','), syntax.quote...), r.state...), syntax.quote...)
	if r.fault == 0 {
		null()
	} else {
		integer(int64(r.fault))
	}
	return line
}

// generateFleet writes the tables of the fleet. It needs no memory in step with the readings.
func generateFleet(folder string, readings int) error {
	start, random := historyStart(readings), rand.New(rand.NewPCG(5, 6))
	return errors.Join(
		writeTable(folder, "readings", func(out io.Writer) {
			var line []byte
			for r := range fleetReadings(start, historyEnd) {
				line = append(r.appendTo(line[:0], csvSyntax), '\n')
				_, _ = out.Write(line) // writeTable's flush reports the error
			}
		}),
		writeTable(folder, "devices", func(out io.Writer) {
			for device := 1; device <= fleetDevices; device++ {
				fmt.Fprintf(out, "%d,pump-%04[1]d,site-%02d\n", device, random.IntN(40))
			}
		}),
		writeTable(folder, "events", func(out io.Writer) {
			for id := range int64(fleetEvents) {
				at := time.Unix(start+id*(historyEnd-start)/fleetEvents, 0).UTC()
				fmt.Fprintf(out, "%d,%d,%s\n", id, 1+random.IntN(fleetDevices), at.Format(time.DateTime))
			}
		}),
	)
}

// liveBatches gives INSERTs of so many readings each, which carry on from the end of the history.
func liveBatches(rows int) iter.Seq[string] {
	return func(yield func(string) bool) {
		var (
			values []byte
			count  int
		)
		for r := range fleetReadings(historyEnd+reportPeriod, math.MaxInt64) {
			values = append(r.appendTo(append(values, '('), sqlSyntax), "),"...)
			if count++; count == rows {
				if !yield("insert into readings values " + string(values[:len(values)-1]) + ";") {
					return
				}
				values, count = values[:0], 0
			}
		}
	}
}
