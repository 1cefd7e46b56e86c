# Documents, diagrams, images and sound.
programs: [pandoc]
decision: allow
options:
  write: [-o --output, --extract-media, --log]
  read: [-d --defaults, --metadata-file, --reference-doc, --bibliography, -L --lua-filter, -H, -B, -A]
  text: [-f -r --from --read, -t -w --to --write, -V --variable, -M --metadata, -c --css, --template, --pdf-engine,
         -F --filter]
  flag: [--toc]
operands: read
cases:
  - {with: [-d, -L, -F], grants: [workspace]}
examples:
  allow: [pandoc -f markdown a.txt -o a.html]
  deny: [pandoc a.txt -o ~/a.pdf]
---
programs: [dot, neato, fdp, sfdp, circo, twopi]
decision: allow
options:
  write: [-o]
  text: [-T, -K, -G, -N, -E]
  flag: [-O]
operands: read
cases:
  - {with: [-O], operands: write}
examples:
  allow: [dot -Tsvg a.txt -o a.svg]
  deny: [dot -Tpng a.txt -o ~/photos/keep.jpg]
---
programs: [convert, magick, montage, composite, compare]
decision: allow
grants: [workspace]
syntax: [none] # Hundreds of options take values. What matters is that the last word is the output.
operands: [any..., write]
cases:
  - {first: identify, operands: any}
examples:
  allow: [convert a.png -resize 50% b.png, magick identify /usr/share/a.png, convert -version]
  deny: [convert a.png ~/photos/keep.jpg, magick ~/photos/keep.jpg a.png]
---
programs: [mogrify, optipng, oxipng, jpegoptim]
decision: allow
grants: [workspace]
examples:
  allow: [mogrify -resize 50% a.png, optipng -o2 a.png]
  deny: [mogrify -strip ~/photos/keep.jpg]
---
programs: [identify, ffprobe, mediainfo, pdfinfo, pdffonts]
decision: allow
syntax: [none]
examples:
  allow: [identify -format %w a.png, ffprobe -v error -show_format a.mp4, pdfinfo a.pdf]
  deny: [identify ~/photos/keep.jpg]
---
programs: [ffmpeg]
decision: allow
grants: [workspace]
syntax: [none] # As for convert.
operands: [any..., write]
examples:
  allow: [ffmpeg -y -i a.mp4 -vf scale=320:-1 b.gif, ffmpeg -i a.mp4 -f null -, ffmpeg -version]
  deny: [ffmpeg -i a.mp4 ~/photos/b.mp4, ffmpeg -i ~/photos/keep.jpg b.png]
---
programs: [pdftotext, pdftoppm, pdftocairo, pdftohtml, pdfimages]
decision: allow
syntax: [words]
options:
  text: [-f, -l, -r, -x, -y, -W, -H, -enc, -eol, -opw, -upw, -scale-to, -scale-to-x, -scale-to-y, -rx, -ry, -sz,
         -jpegopt, -fixed, -colspacing, -paper]
  flag: [-layout, -raw, -list]
operands: [read, write]
cases:
  - {count: 1, grants: [workspace]} # The result lands beside the input.
examples:
  allow: [pdftotext -layout -f 1 -l 2 a.pdf -, pdftoppm -png -r 72 a.pdf /tmp/page,
          pdftotext -fixed 3 /usr/share/a.pdf -]
  deny: [pdftotext a.pdf ~/photos/keep.jpg, pdftoppm -rx 72 a.pdf /usr/page]
