package vector

// ForEach calls work for each task from 0 up to tasks, perhaps on several
// goroutines, and returns when all are done. It is how the executor lends its
// workers to a long loop. If the statement is cancelled, it panics with the error.
type ForEach func(tasks int, work func(task int))

// Serially is the ForEach that starts no goroutine.
func Serially(tasks int, work func(task int)) {
	for task := range tasks {
		work(task)
	}
}

// TaskRows is the number of rows that are worth a task of their own.
const TaskRows = 16 * BatchRows

// Tasks returns the number of tasks into which so many rows are cut.
func Tasks(rows int) int { return (rows + TaskRows - 1) / TaskRows }

// TaskRange returns the rows of one task, of so many in all.
func TaskRange(task, rows int) (start, end int) { return task * TaskRows, min((task+1)*TaskRows, rows) }

// Ranges calls work for the rows of each task.
func (forEach ForEach) Ranges(rows int, work func(task, start, end int)) {
	forEach(Tasks(rows), func(task int) {
		start, end := TaskRange(task, rows)
		work(task, start, end)
	})
}
