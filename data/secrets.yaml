# How a secret value is told from other settings. Names are split into words at `_`, `-`, `.` and capitals.

# A name with one of these words, or a word that ends in one of the endings, names a secret.
secret_words: !words [keys, pw, auth, creds, salt, pepper, dsn, pat, private, signature, cookie, webhook,
                      credential, credentials, authorization, extraheader, secrets, tokens, passwords]
secret_endings: [secret, token, password, passwd, passphrase, pass, pwd, key]
# Unless its last word says that it only describes one, or is no secret however random it looks.
describing_words: !words [file, path, dir, folder, url, uri, endpoint, host, hostname, domain, port, name, user, username,
                          email, id, ids, arn, type, kind, mode, method, provider, backend, driver, algorithm, alg, format,
                          header, prefix, scope, audience, issuer, region, version, ttl, expiry, expiration, timeout, length,
                          enabled, hash, sha, sha256, digest, commit, etag, lineage, fingerprint, checksum,
                          ip, ips, dns, address, subnet, subnets, cidr, zone, ami]
public_words: !words [public, publishable, pub]
# How the tokens of well-known services start. Such a value of 16 bytes or more is secret whatever its name.
token_prefixes: [sk-, sk_, rk_, whsec_, ghp_, gho_, ghs_, ghu_, github_pat_, glpat-, xoxb-, xoxp-, xapp-, AIza, pypi-, hf_, SG.]
# These take their meaning from the name before them, as in Terraform's outputs.
inheriting_names: !words [value, default]

# Secret files whose settings are mostly harmless, so that only values that look secret are masked. In a file that only the
# user's `paths.secret` names, every value counts.
settings_files: [.env, .env.*, "*.env", .npmrc, .pypirc, .netrc, credentials.json, "*.tfstate", "*.tfstate.*", "*.tfvars",
                 "*.tfvars.json", .envrc, .envrc.*, .dev.vars, .secrets, .streamlit/secrets.toml, local.settings.json,
                 .mcp.json, .git-credentials, "service-account*.json", "serviceAccount*.json", "*-adminsdk-*.json"]
# Projects also commit these. One that holds no secret value is an ordinary file.
often_public_files: ["?*.env", .npmrc, "*.tfvars", "*.tfvars.json", .envrc, .mcp.json, local.settings.json,
                     "service-account*.json", "serviceAccount*.json"]
key_files: ["id_*", "*.p12", "*.pfx", "*.ppk", "*.key", "*.pem"]
# The values in a tracked file of this name beside a secret file are known to all.
template_endings: [.example, .sample, .template, .dist]

# Folders of third-party files, whose test keys are nobody's secret. One that holds a marker file counts too.
unsearched_folders: !words [.git, node_modules, __pycache__, site-packages]
unsearched_markers: !words [CACHEDIR.TAG, pyvenv.cfg]

# Programs that only read, but must not get a masked copy: they would send it away, or report on the wrong bytes.
needs_real_file: !words [curl, wget, http, https, xh, nc, ncat, socat, ssh, scp, sftp, ftp, rsync, mail, git, gh]
# Programs that read the files below a folder, and can print a part of a line.
searchers: !words [grep, egrep, fgrep, rg, ag, ack, ugrep, diff]
