packages:
  allow: ["npm:@types/*", "pypi:A_b"]
  min_stars: {go: 0}
  urls: {osv: "http://localhost:1/"}
  reviewer: {api: chat, model: m}
