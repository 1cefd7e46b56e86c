# The installers that a rule can name with `check:`. A rule describes any other with `installs:`, which takes the
# same keys. rules/installer.h says what each means.
installers:
  - {name: npm-manifest, ecosystem: &npm !c ECOSYSTEM_NPM, packages: &manifest !c INSTALLS_MANIFEST}
  - {name: npm-packages, ecosystem: *npm, packages: &operands !c INSTALLS_OPERANDS}
  - {name: npm-create, ecosystem: *npm, packages: &first !c INSTALLS_FIRST, spelling: !c SPELLING_NPM_INITIALISER}
  - {name: npm-download, ecosystem: *npm, packages: &program !c INSTALLS_PROGRAM, instead: --package}
  - {name: yarn-nested, ecosystem: *npm, packages: *operands, after: "@(add|up|upgrade)"}

  - {name: pypi-manifest, ecosystem: &pypi !c ECOSYSTEM_PYPI, packages: *manifest, project: --project}
  - name: pypi-options
    ecosystem: *pypi
    also: &with --editable --with --with-editable --preinstall
    requirements: &r --requirement --requirements --with-requirements --requirements-from-script
    constraints: &c --constraint --constraints --overrides
  - {name: pypi-packages, ecosystem: *pypi, packages: *operands, instead: --from,
     also: *with, requirements: *r, constraints: *c}
  - {name: pypi-download, ecosystem: *pypi, packages: *program, instead: --from --spec,
     also: *with, requirements: *r, constraints: *c}
  - {name: pypi-files, ecosystem: *pypi, packages: !c INSTALLS_FILES,
     also: *with, requirements: *r, constraints: *c}
  - {name: pipx-inject, ecosystem: *pypi, packages: *operands, after: "*",
     also: *with, requirements: *r, constraints: *c}

  - {name: cargo-manifest, ecosystem: &cargo !c ECOSYSTEM_CARGO, packages: *manifest, project: --manifest-path}
  - {name: cargo-packages, ecosystem: *cargo, packages: *operands}
  - {name: cargo-programs, ecosystem: *cargo, packages: *operands, spelling: !c SPELLING_CARGO_PROGRAM,
     version: --version, project: --path}

  - {name: go-manifest, ecosystem: &go !c ECOSYSTEM_GO, packages: *manifest, project: -modfile}
  - {name: go-packages, ecosystem: *go, packages: *operands}
  - {name: go-programs, ecosystem: *go, packages: *operands, versioned_only: true}
  - {name: go-run, ecosystem: *go, packages: *first, versioned_only: true}

  - {name: rubygems-manifest, ecosystem: &gems !c ECOSYSTEM_RUBYGEMS, packages: *manifest, project: --gemfile}
  - {name: rubygems-packages, ecosystem: *gems, packages: *operands, requirements: --file, version: --version}
  - {name: rubygems-run, ecosystem: *gems, packages: *first, instead: --gem, version: --version, version_apart: true}
  - {name: bundler-add, ecosystem: *gems, packages: *operands, version: --version, version_apart: true}

  - {name: maven-manifest, ecosystem: &maven !c ECOSYSTEM_MAVEN, packages: *manifest,
     project: --file --project-dir --build-file}
  - {name: maven-goals, ecosystem: *maven, packages: *operands, spelling: !c SPELLING_MAVEN_GOAL}
