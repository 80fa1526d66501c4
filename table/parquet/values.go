package parquet

import (
	"encoding/hex"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gohmm/hmm/table"
)

const (
	secondsPerDay = 24 * 60 * 60
	julianDay1970 = 2440588
	timeLayout    = "2006-01-02T15:04:05.999999999"
)

// decoderOf gives numbers for a numeric type, and otherwise the text that a CSV file would hold.
// It returns nil for raw bytes, which is also how the library presents 16-bit floats.
func decoderOf(t pq.Type) func([]pq.Value, *table.Cells) {
	var logical format.LogicalTypeValue
	if l := t.LogicalType(); l != nil {
		logical = l.Value
	}
	switch l := logical.(type) {
	case *format.DateType:
		return asText(func(dst []byte, v pq.Value) []byte {
			return time.Unix(int64(v.Int32())*secondsPerDay, 0).UTC().AppendFormat(dst, time.DateOnly)
		})
	case *format.TimestampType:
		layout := timeLayout
		if l.IsAdjustedToUTC {
			layout += "Z"
		}
		return asText(timeIn(l.Unit.Value.Duration(), layout))
	case *format.TimeType:
		return asText(timeIn(l.Unit.Value.Duration(), "15:04:05.999999999"))
	case *format.DecimalType:
		return asText(func(dst []byte, v pq.Value) []byte {
			return strconv.AppendInt(append(unscaled(v).Append(dst, 10), 'e'), -int64(l.Scale), 10)
		})
	case *format.UUIDType:
		return asText(func(dst []byte, v pq.Value) []byte { return hex.AppendEncode(dst, v.ByteArray()) })
	case *format.IntType:
		if !l.IsSigned && t.Kind() == pq.Int64 {
			return asText(func(dst []byte, v pq.Value) []byte { return strconv.AppendUint(dst, v.Uint64(), 10) })
		} else if !l.IsSigned {
			return asNumbers(func(v pq.Value) float64 { return float64(v.Uint32()) })
		}
	}
	switch t.Kind() {
	case pq.Boolean:
		return asText(func(dst []byte, v pq.Value) []byte { return strconv.AppendBool(dst, v.Boolean()) })
	case pq.Int32:
		return asNumbers(func(v pq.Value) float64 { return float64(v.Int32()) })
	case pq.Int64:
		return integers
	case pq.FixedLenByteArray:
		return nil
	case pq.Int96:
		return asText(sparkTime)
	case pq.Float:
		return asNumbers(func(v pq.Value) float64 { return float64(v.Float()) })
	case pq.Double:
		return asNumbers(pq.Value.Double)
	}
	return asText(func(dst []byte, v pq.Value) []byte { return append(dst, v.ByteArray()...) })
}

func asNumbers(number func(pq.Value) float64) func([]pq.Value, *table.Cells) {
	return func(values []pq.Value, cells *table.Cells) {
		cells.Numbers = make([]float64, len(values))
		for i, v := range values {
			if cells.Numbers[i] = math.NaN(); !v.IsNull() {
				cells.Numbers[i] = number(v)
			}
		}
	}
}

func asText(spell func([]byte, pq.Value) []byte) func([]pq.Value, *table.Cells) {
	return func(values []pq.Value, cells *table.Cells) {
		var text []byte
		for _, v := range values {
			if text = text[:0]; !v.IsNull() {
				text = spell(text, v)
			}
			cells.AppendText(text)
		}
	}
}

// integers keeps as text the ids and times that a float64 would round.
func integers(values []pq.Value, cells *table.Cells) {
	if slices.ContainsFunc(values, func(v pq.Value) bool { return v.Int64() >= 1<<53 || v.Int64() <= -1<<53 }) {
		asText(func(dst []byte, v pq.Value) []byte { return strconv.AppendInt(dst, v.Int64(), 10) })(values, cells)
		return
	}
	asNumbers(func(v pq.Value) float64 { return float64(v.Int64()) })(values, cells)
}

func timeIn(unit time.Duration, layout string) func([]byte, pq.Value) []byte {
	perSecond := int64(time.Second / unit)
	return func(dst []byte, v pq.Value) []byte {
		return time.Unix(v.Int64()/perSecond, v.Int64()%perSecond*int64(unit)).UTC().AppendFormat(dst, layout)
	}
}

// sparkTime spells an INT96, which holds the nanosecond of the day and then the Julian day.
func sparkTime(dst []byte, v pq.Value) []byte {
	words := v.Int96()
	day, nanosecond := int64(words[2])-julianDay1970, int64(words[1])<<32|int64(words[0])
	return time.Unix(day*secondsPerDay, nanosecond).UTC().AppendFormat(dst, timeLayout)
}

// unscaled returns a decimal's digits, which are an integer or bytes in two's complement.
func unscaled(v pq.Value) *big.Int {
	switch v.Kind() {
	case pq.Int32:
		return big.NewInt(int64(v.Int32()))
	case pq.Int64:
		return big.NewInt(v.Int64())
	}
	bytes := v.ByteArray()
	n := new(big.Int).SetBytes(bytes)
	if len(bytes) > 0 && bytes[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(bytes))))
	}
	return n
}
