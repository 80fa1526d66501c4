package audio

// An Extractor turns a stream of samples into feature vectors of Dimensions numbers each, at FrameRate.
type Extractor struct {
	resampler  *Resampler
	filterbank Filterbank
	cepstrum   Cepstrum
	samples    []float32
	power      []float64
}

// NewExtractor returns an Extractor for samples at the given rate.
func NewExtractor(rate int) (*Extractor, error) {
	resampler, err := NewResampler(rate, FeatureRate)
	if err != nil {
		return nil, err
	}
	return &Extractor{resampler: resampler}, nil
}

// Append takes in samples, and appends the vectors that they complete to dst.
func (e *Extractor) Append(dst []float64, samples []float32) []float64 {
	for len(samples) > 0 {
		piece := samples[:min(len(samples), bufferSize)]
		e.samples, samples = e.resampler.Append(e.samples[:0], piece), samples[len(piece):]
		e.power = e.filterbank.Append(e.power[:0], e.samples)
		dst = e.cepstrum.Append(dst, e.power)
	}
	return dst
}

// Flush appends the last vectors, and ends the stream.
func (e *Extractor) Flush(dst []float64) []float64 {
	e.power = e.filterbank.Flush(e.filterbank.Append(e.power[:0], e.resampler.Flush(e.samples[:0])))
	return e.cepstrum.Flush(e.cepstrum.Append(dst, e.power))
}

// Features returns what an Extractor gives for the whole sound.
func (s Sound) Features() ([]float64, error) {
	e, err := NewExtractor(s.Rate)
	if err != nil {
		return nil, err
	}
	return e.Flush(e.Append(make([]float64, 0, int(s.Seconds()*FrameRate+1)*Dimensions), s.Samples)), nil
}

// Power returns what a Filterbank gives for the whole sound, once it is at FeatureRate.
func (s Sound) Power() ([]float64, error) {
	r, err := NewResampler(s.Rate, FeatureRate)
	if err != nil {
		return nil, err
	}
	var f Filterbank
	power := make([]float64, 0, int(s.Seconds()*FrameRate+1)*Bands)
	return f.Flush(f.Append(power, r.Flush(r.Append(nil, s.Samples)))), nil
}
