package temporal

import (
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

func registerBins(r *function.Registry) {
	for _, t := range timestampTypes {
		r.Func("date_bin", t, looping(1, dateBins), types.Interval, t, t)
	}
	registerGapFilling(r)
}

func bins(width datetime.Interval, origin int64) loop {
	binner, err := datetime.NewBinner(width, origin, nil)
	if err != nil {
		return failIfFinite(err)
	}
	return binner.BinAll
}

func dateBins(_ *function.Call, args []types.Value) (loop, error) {
	width, origin := args[0].AsInterval(), args[2].Word
	if width.Months != 0 && width.IsFinite() && datetime.IsFinite(origin) {
		return failIfFinite(pgerr.New(pgerr.FeatureNotSupported,
			"timestamps cannot be binned into intervals containing months or years")), nil
	}
	return bins(width, origin), nil
}
