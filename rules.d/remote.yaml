# Tools whose effects happen outside the sandbox, where undo cannot follow. Their operands mostly name
# things over there, so they are text.
programs: [docker, docker-compose, podman, podman-compose, nerdctl, buildah, skopeo, kind, minikube, vagrant]
decision: ask
reason: containers and machines run outside the sandbox, where undo cannot follow
grants: [workspace]
operands: text
examples:
  allow: [docker --version]
  ask: [docker ps, docker system prune -f --volumes, docker compose down -v, "podman run -v /:/host alpine ls /root"]
---
programs: [kubectl, oc]
decision: ask
reason: it acts on a cluster, which undo cannot take back
options:
  text: [-n --namespace, --context]
operands: text
subcommands:
  kustomize: {decision: allow, options: {write: [-o --output]}, operands: read}
  version: {decision: allow, options: {flag: [--client]}, cases: [{without: [--client], decision: ask, reason: it reaches a cluster. --client is allowed}]}
examples:
  allow: [kubectl version --client, kubectl kustomize src]
  ask: [kubectl get pods, kubectl -n kustomize delete pod a, kubectl apply -f a.yaml]
---
programs: [helm]
decision: ask
reason: it acts on a cluster or a chart repository, which undo cannot take back. helm template and lint are allowed
options:
  read: [-f --values]
  text: [-n --namespace, --kube-context, --set, --set-string, --set-json, --version]
operands: text
subcommands:
  template: {decision: allow, options: {write: [--output-dir], text: [-s --show-only]}}
  lint, version, env, help, show inspect: allow
  create: {decision: allow, operands: write}
  package: {decision: allow, grants: [workspace], options: {write: [-d --destination]}}
examples:
  allow: [helm template a src -f a.txt --set image.tag=1, helm lint src]
  ask: [helm upgrade --install a src, helm -n lint uninstall a]
  deny: [helm template src --output-dir ~/photos]
---
programs: [terraform, tofu, terragrunt]
decision: ask
reason: it acts on real infrastructure or its state, which undo cannot take back. fmt, validate and init -backend=false are allowed
syntax: [words]
options:
  chdir: [-chdir]
subcommands:
  version, validate: {decision: allow, syntax: [words]}
  fmt:
    decision: allow
    syntax: [words]
    options: {flag: [-check]}
    operands: read
    cases: [{without: [-check], grants: [workspace], operands: write}]
  init:
    decision: allow
    strict: ask
    syntax: [words]
    grants: [workspace, registry]
    options: {text?: [-backend]}
    cases:
      - {without: [-backend], decision: ask, reason: it reaches the state's backend. -backend=false is allowed}
      - {with: [-backend], value: '(?!false$).*', decision: ask, reason: it reaches the state's backend. -backend=false is allowed}
  "*": {decision: ask, syntax: [words], grants: [workspace], operands: text}
examples:
  allow: [terraform fmt -recursive, tofu -chdir=src validate, terraform init -backend=false]
  ask: [terraform init, terraform plan, terraform apply -auto-approve, tofu destroy, terraform state rm a.b]
  deny: [terraform fmt ~/photos]
---
programs: [aws, gcloud, gsutil, bq, az, doctl, eksctl, pulumi, cdk, sam, serverless, ansible, ansible-playbook, ansible-pull]
decision: ask
reason: it acts on real infrastructure, which undo cannot take back
grants: [workspace]
operands: text
examples:
  allow: [aws --version]
  ask: ["aws s3 rm s3://a --recursive", gcloud run deploy, az group delete -n a, pulumi up -y, ansible-playbook site.yml]
---
programs: [vercel, netlify, fly, flyctl, wrangler, heroku, firebase, railway, supabase]
decision: ask
reason: it acts on a hosted service, which undo cannot take back
grants: [workspace]
operands: text
examples:
  allow: [wrangler --version]
  ask: [vercel, vercel --prod, netlify deploy, fly deploy, wrangler deploy, "heroku pg:reset", firebase deploy]
---
programs: [glab]
decision: ask
reason: it may change something on GitLab, which undo cannot take back
grants: [remote]
operands: text
cases:
  - {first: auth|alias|config, decision: deny, reason: "the login, aliases and settings are the user's"}
examples:
  ask: [glab mr merge 7]
  deny: [glab auth status -t]
---
programs: [ssh, sftp, mosh, ssh-copy-id]
decision: ask
reason: it acts on another machine, where undo cannot follow
grants: [remote]
operands: text
examples:
  ask: [ssh example.invalid rm -rf /srv/a, sftp example.invalid]
---
programs: [scp]
decision: ask
reason: it copies to or from another machine, where undo cannot follow
grants: [workspace, remote]
options:
  text: [-P, -o, -J, -c, -l, -i, -F, -S]
examples:
  ask: ["scp -P 22 a.txt example.invalid:/srv"]
  deny: ["scp -r ~/photos example.invalid:"]
