package kernel

// These move records, which lie stride apart in a table, to and from the columns of a matrix.
// The assembly does not check the indexes: the caller vouches that each names a whole record.

// Gather copies record index[j] of src to column j of dst.
func Gather(dst Matrix, src []float64, stride int, index []int32) {
	dst.check(len(index))
	active.gather(dst, src, stride, index)
}

// Scatter copies column j of src to record index[j] of dst, unless that index is negative.
func Scatter(dst []float64, stride int, index []int32, src Matrix) {
	src.check(len(index))
	active.scatter(dst, stride, index, src)
}

// ScatterAdd is Scatter, but adds to the records.
func ScatterAdd(dst []float64, stride int, index []int32, src Matrix) {
	src.check(len(index))
	active.scatterAdd(dst, stride, index, src)
}

func gatherGo(dst Matrix, src []float64, stride int, index []int32) {
	for i := range dst.Rows {
		row := dst.Row(i)[:len(index)]
		for j, record := range index {
			row[j] = src[int(record)*stride+i]
		}
	}
}

func scatterGo(dst []float64, stride int, index []int32, src Matrix) {
	for i := range src.Rows {
		row := src.Row(i)[:len(index)]
		for j, record := range index {
			if record >= 0 {
				dst[int(record)*stride+i] = row[j]
			}
		}
	}
}

func scatterAddGo(dst []float64, stride int, index []int32, src Matrix) {
	for i := range src.Rows {
		row := src.Row(i)[:len(index)]
		for j, record := range index {
			if record >= 0 {
				dst[int(record)*stride+i] += row[j]
			}
		}
	}
}
