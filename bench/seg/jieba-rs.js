// jieba-rs.js cut|time FILE: cuts each line with jieba-rs, and prints the words or the best speed of five.
const fs = require('fs')
const { Jieba } = require('@node-rs/jieba')
const { dict } = require('@node-rs/jieba/dict')

const [job, path] = process.argv.slice(2)
const bytes = fs.readFileSync(path)
const lines = bytes.toString().trimEnd().split('\n')
const jieba = Jieba.withDict(dict)

if (job === 'cut') {
  process.stdout.write(lines.map((line) => jieba.cut(line, true).join(' ') + '\n').join(''))
} else {
  let best = 0
  for (let round = 0; round < 5; round++) {
    const began = process.cpuUsage()
    for (const line of lines) jieba.cut(line, true)
    const { user, system } = process.cpuUsage(began)
    best = Math.max(best, bytes.length / (user + system))
  }
  console.log(`jieba-rs cut\t${best.toFixed(1)} MB/s`)
}
