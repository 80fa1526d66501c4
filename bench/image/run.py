"""Scores `hmm image segment` on simulated images, beside k-means on single pixels.

    python bench/image/run.py [FLAGS OF SEGMENT]

It needs numpy, scipy and Pillow, and takes the program from $HMM.
"""
import json
import os
import subprocess
import sys
import tempfile
import time

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.cluster.vq import kmeans, vq
from scipy.optimize import linear_sum_assignment

random = np.random.default_rng(1)


def shapes(size, states):
    """Discs and boxes from 12 to 80 pixels across, on a ground of 0."""
    truth = np.zeros((size, size), np.uint8)
    for i in range(size * size // 6000):
        (x, y), (a, b) = random.integers(size, size=2), random.integers(6, 40, size=2)
        top, left = max(y - 40, 0), max(x - 40, 0)
        part = truth[top : y + 40, left : x + 40]
        v, u = np.ogrid[top - y : top - y + part.shape[0], left - x : left - x + part.shape[1]]
        part[u * u + v * v < a * a if i % 2 else (abs(u) < a) & (abs(v) < b)] = 1 + i // 2 % (states - 1)
    return truth


def grey(levels, noise):
    return Image.fromarray((20000 + 1000 * (levels + noise * random.normal(size=levels.shape))).astype(np.uint16))


def colour(truth):
    colours = np.array([[100, 100, 100], [130, 100, 100], [100, 130, 100], [100, 100, 130]])
    return Image.fromarray((colours[truth] + 30 * random.normal(size=truth.shape + (3,))).clip(0, 255).astype(np.uint8))


def cases():
    two, four = shapes(512, 2), shapes(512, 4)
    yield "2 regions, noise = contrast", grey(two, 1), two
    yield "2 regions, noise = 2 x contrast", grey(two, 2), two
    yield "4 greys, noise = step", grey(four, 1), four
    yield "4 colours, noise = step", colour(four), four
    yield "light that varies by the contrast", grey(two + np.linspace(0, 1, 512), 0.3), two
    objects, count = ndimage.label(two)
    brightness = np.append(0, random.uniform(0.6, 1.6, count))[objects]
    yield "blurred objects of unlike brightness", grey(ndimage.gaussian_filter(brightness, 2), 0.1), two
    two, four = shapes(2000, 2), shapes(2000, 4)
    yield "4 megapixels, 2 regions", grey(two, 1), two
    yield "4 megapixels, 4 colours", colour(four), four


def by_kmeans(image, truth):
    pixels, states = np.asarray(image, float).reshape(truth.size, -1), int(truth.max()) + 1
    labels = vq(pixels, kmeans(random.choice(pixels, 5000), states, 3, seed=1)[0])[0]
    overlaps = np.bincount(labels * states + truth.ravel(), minlength=states**2).reshape(states, states)
    return overlaps[linear_sum_assignment(overlaps, maximize=True)].sum() / truth.size


def hmm(*args):
    return subprocess.run([os.environ.get("HMM", "hmm"), "image", *args], check=True, stdout=subprocess.PIPE).stdout


with tempfile.TemporaryDirectory() as work:
    image_file, truth_file, labels_file = (f"{work}/{name}.png" for name in ("image", "truth", "labels"))
    for name, image, truth in cases():
        image.save(image_file, compress_level=1)
        Image.fromarray(truth).save(truth_file)
        start, used = time.perf_counter(), sum(os.times()[2:4])
        hmm("segment", image_file, "--states", str(truth.max() + 1), "-o", labels_file, *sys.argv[1:])
        seconds, used = time.perf_counter() - start, sum(os.times()[2:4]) - used
        right = json.loads(hmm("eval", labels_file, truth_file, "--json"))[0]["accuracy"]
        print(f"{name}: {right:.1%} in {seconds:.2f} s ({used:.2f} s of CPU); k-means {by_kmeans(image, truth):.1%}", flush=True)
