"""Writes reference.f64: librosa's features for the signal of features_test.go."""
import librosa
import numpy as np

t = np.arange(4000) / 8000
x = (0.5 * np.sin(2 * np.pi * (200 + 3000 * t) * t) * np.exp(-12 * t) + 0.2 * np.sin(9000 * t) * (np.abs(t - 0.3) < 0.0501)).astype("f4")
x = np.pad(x.astype("f8"), 88)  # librosa centres the window of 200 in a frame of 256
x[1:] -= 0.97 * x[:-1].copy()
mel = dict(n_mels=24, fmin=180, fmax=3400, htk=True)
power = librosa.feature.melspectrogram(y=x, sr=8000, n_fft=256, hop_length=80, win_length=200, window="hamming", center=False, norm=None, dtype="f8", **mel)
power *= (500 / librosa.mel_frequencies(**mel | dict(n_mels=26))[1:-1, None]) ** 1.5
total = power.sum(0)
level = [max(total[u] * 0.955 ** max(i - u, 0) for u in range(min(i + 9, len(total)))) for i in range(len(total))]
cepstra = librosa.feature.mfcc(S=np.log(power / level + 4e-6), n_mfcc=13)
deltas = librosa.feature.delta(cepstra, width=5, mode="nearest")
parts = [cepstra[:1]]
for part, knee in (cepstra[1:], 8), (deltas, 5), (librosa.feature.delta(deltas, width=5, mode="nearest"), 2.5):
    part = part * (1 + 0.7 * np.arange(len(part))[:, None])
    parts.append(part / np.sqrt(knee**2 + (part**2).sum(0)))
np.vstack(parts).T.astype("<f8").tofile("reference.f64")
