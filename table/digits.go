package table

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// mostDigits is how many decimal digits always fit in a uint64.
const mostDigits = 19

var powersOfFive = func() (powers [28]uint64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 5 * powers[i-1]
	}
	return powers
}()

func isDigit(c byte) bool { return c-'0' <= 9 }

// ParseNumber reads a finite decimal number as strconv.ParseFloat does, in less time.
func ParseNumber(text []byte) (x float64, ok bool) { return parsePlain(text, DecimalPoint) }

// parsePlain reads a finite decimal number with no thousands marks, correctly rounded.
// Most of a command's time goes here, so the usual numbers are done in one pass, eight digits at
// a time. strconv gets the rest.
func parsePlain(cell []byte, mark Decimal) (float64, bool) {
	if len(cell) == 0 {
		return 0, false
	}
	start, sign := 0, uint64(0)
	if cell[0] == '-' {
		start, sign = 1, 1<<63
	}
	if cell[0] == '+' {
		start = 1
	}
	mantissa, i := readDigits(0, cell, start)
	digits, decimals := i-start, 0
	if i < len(cell) && cell[i] == byte(mark) {
		fraction := i + 1
		mantissa, i = readDigits(mantissa, cell, fraction)
		decimals = i - fraction
		digits += decimals
	}
	if digits == 0 || i < len(cell) && cell[i]|0x20 != 'e' {
		return 0, false
	}
	for ; digits > mostDigits && (cell[start] == '0' || cell[start] == byte(mark)); start++ {
		if cell[start] == '0' {
			digits--
		}
	}
	if e := cell[i:]; isUsualExponent(e) {
		sign := ',' - int(e[1]) // the comma lies between the two signs
		decimals, i = decimals-sign*int(10*(e[2]-'0')+e[3]-'0'), len(cell)
	}
	if i == len(cell) && digits <= mostDigits && uint(decimals) < uint(len(powersOfFive)) {
		return math.Float64frombits(sign | math.Float64bits(shiftDecimal(mantissa, decimals))), true
	}
	if mark == DecimalComma {
		cell = bytes.Replace(cell, []byte{','}, []byte{'.'}, 1)
	}
	x, err := strconv.ParseFloat(string(cell), 64)
	return x, err == nil && bytes.IndexByte(cell, '_') < 0 // to Go, the name 2e1_1 is a number
}

// isUsualExponent knows the form e-05, after its letter.
func isUsualExponent(e []byte) bool {
	return len(e) == 4 && (e[1] == '+' || e[1] == '-') && isDigit(e[2]) && isDigit(e[3])
}

// readDigits appends the digits from cell[i] on to n, which may overflow.
func readDigits(n uint64, cell []byte, i int) (_ uint64, end int) {
	const ones = 0x0101010101010101
	for ; i+8 <= len(cell); i += 8 {
		eight := binary.LittleEndian.Uint64(cell[i:]) ^ '0'*ones
		if (eight|(eight+6*ones))&(0xf0*ones) != 0 {
			break
		}
		// Join neighbours into pairs, fours and then all eight.
		eight = (eight*10 + eight>>8) & 0x00ff00ff00ff00ff
		eight = (eight*100 + eight>>16) & 0x0000ffff0000ffff
		n = n*1e8 + (eight*10000+eight>>32)&0xffffffff
	}
	for ; i < len(cell) && isDigit(cell[i]); i++ {
		n = n*10 + uint64(cell[i]-'0')
	}
	return n, i
}

// shiftDecimal returns n / 10^places, rounded once. It divides by 5^places in integers, to 62 bits
// or more. A remainder sets the lowest bit, so that a quotient just past a tie is not taken for one.
func shiftDecimal(n uint64, places int) float64 {
	if n < 1e12 && places <= 22 { // a short number: both are exact as floats, which older processors divide far sooner
		return float64(int64(n)) / math.Pow10(places)
	}
	divisor := powersOfFive[places]
	up, down := bits.LeadingZeros64(n), bits.LeadingZeros64(divisor)
	n <<= up
	quotient, remainder := bits.Div64(n>>2, n<<62, divisor<<down)
	if remainder != 0 {
		quotient |= 1
	}
	const bias = 1023
	return float64(int64(quotient)) * math.Float64frombits(uint64(bias+down-up-62-places)<<52)
}
