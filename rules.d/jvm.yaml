programs: [java, kotlin, scala, groovy, jshell]
decision: allow
grants: [workspace]
syntax: [words, ordered]
options:
  # Search paths are lists, joined by colons.
  any: [-cp -classpath --class-path, -p --module-path]
  text: [-D, -X, -e, --source, --add-modules, --add-opens, --add-exports, --add-reads, --patch-module]
  flag: [-jar, -m --module, -ea, -esa, -enableassertions]
examples:
  allow: ["java -Xmx1g -Dlog.dir=/var/log -ea -cp build:lib/a.jar org.example.Main a.txt", java -jar build/a.jar -p 80, java -version, java src/A.java]
  deny: [java -jar ~/photos/keep.jpg, java -cp ~/photos Main]
---
programs: [javac, javadoc, kotlinc, kotlinc-jvm, scalac]
decision: allow
grants: [workspace]
syntax: [words]
options:
  write: [-d, -s, -h]
  any: [-cp -classpath --class-path, -p --module-path, -sourcepath --source-path, -processorpath --processor-path]
  text: [-A, -J, -X, --release, -source, -target, -encoding, -processor, -subpackages, -m --module, --add-modules, --add-exports,
         -jvm-target, -language-version, -module-name, -doctitle]
  flag: [-deprecation, -help, -script]
examples:
  allow: [javac -d build --release 17 -Xlint:all -cp lib/a.jar src/A.java, kotlinc src/a.kt -include-runtime -d build/a.jar]
  deny: [javac -d ~/photos src/A.java, javac ~/photos/keep.jpg]
---
programs: [javap, jdeps]
decision: allow
syntax: [words]
options:
  any: [-cp -classpath --class-path, --module-path]
  write: [-dotoutput --dot-output]
examples:
  allow: [javap -p -c -cp build org.example.Main]
  deny: [javap ~/photos/keep.jpg]
---
programs: [jar]
decision: allow
syntax: [tar]
check: tar
options:
  read: [-m --manifest]
  # The check knows these by tar's names.
  text: [-f --file, -C --dir --directory, -e --main-class, --release, --module-version, --date]
  flag: [-c --create -u --update, -x --extract, -t --list]
operands: text
cases:
  - {without: [-t], grants: [workspace]}
examples:
  allow: [jar tf build/a.jar, jar cfe build/a.jar Main -C build ., jar --extract --file build/a.jar]
  deny: [jar cf ~/photos/keep.jpg src, jar cf ../new.jar src, jar uf /usr/a.jar src, jar cf a.jar ~/photos, jar xf a.jar -C /usr]
---
programs: [mvn, mvnw, mvnd]
decision: allow
local: true
grants: [workspace, registry]
syntax: [words]
options:
  read: [-f --file, -s --settings, -gs --global-settings, -t --toolchains, -gt --global-toolchains]
  write: [-l --log-file]
  text: [-D --define, -P --activate-profiles, -pl --projects, -rf --resume-from, -T --threads, -b --builder, --color]
  flag: [-fae, -ff, -fn, -llr]
operands: text
cases:
  - operand: '(site-)?deploy|.+:(deploy[\w-]*|publish|push|release|checkin)|(.*:)?(release|maven-release-plugin.*):(prepare|perform|stage|branch|rollback)|jib:build'
    decision: ask
    reason: it publishes, which undo cannot take back. The goals package, verify and install are allowed
  - {with: [-D], value: "artifactId=.*", operand: '.*dependency.*:get',
     decision: ask, code: package.unsupported, reason: only -Dartifact=GROUP:ARTIFACT:VERSION can be reviewed}
check: [maven-goals, maven-manifest]
examples:
  allow: [mvn -q -B clean install -DskipTests, "./mvnw -pl core -am -fae test -Dtest='A#b'", "mvn dependency:tree", mvn -P release verify]
  ask: [mvn clean deploy, "./mvnw release:perform", "mvn deploy:deploy-file", "mvn dependency:get -Dartifact=a:b:1", "mvn org.example:a-plugin:1.0:run"]
  deny: [mvn -f ~/photos/keep.jpg test, mvn -l /etc/log test]
---
programs: [gradle, gradlew]
decision: allow
local: true
grants: [workspace, registry]
syntax: [exact]
options:
  list: [-p --project-dir, --include-build]
  read: [-b --build-file, -c --settings-file, -I --init-script]
  write: [-g --gradle-user-home, --project-cache-dir]
  text: [-D --system-prop, -P --project-prop, -x --exclude-task, --tests, --args, --console, --warning-mode, --max-workers,
         --configuration, --dependency, --task]
  flag: [--scan, -m --dry-run]
operands: text
check: [maven-manifest]
cases:
  - operand: '(.*:)?(?!\w*ToMavenLocal$)((publish|deploy|upload)([A-Z]\w*)?|pub|release|(closeAndR|r)elease\w*Repositor\w+|jib|dockerPush\w*)'
    without: [-m]
    decision: ask
    reason: it publishes, which undo cannot take back. The tasks build and publishToMavenLocal are allowed
  - {with: [--scan], decision: ask, reason: --scan publishes a report of the build. Leave it out}
examples:
  allow: ["./gradlew :app:test --tests 'a.B*' --no-daemon", gradle assembleRelease, ./gradlew publishToMavenLocal, gradle build -x publish]
  ask: [./gradlew publish, "gradle :lib:publishAllPublicationsToCentralRepository", gradle release, gradle build --scan]
  deny: [gradle -p ~/photos clean]
---
programs: [sbt, sbtn, mill, lein, ant]
decision: allow
local: true
grants: [workspace, registry]
syntax: [words]
options:
  text: [-D, -J]
operands: text
cases:
  # One argument may hold several commands: "clean; +core/publish".
  - operand: '(.*[\s;/+.])?(publish(Signed|All)?|deploy|(ci-)?release|sona\w*Release)([\s;].*)?'
    decision: ask
    reason: it publishes, which undo cannot take back
examples:
  allow: [sbt clean test, sbt 'testOnly a.B', sbt publishLocal, ant -Dx=1 jar]
  ask: [sbt publish, sbt 'clean; +core/publishSigned', lein deploy]
---
programs: [ktlint]
decision: allow
options:
  read: [--editorconfig]
  text: [--reporter, -l --log-level]
  write: [--baseline]
  flag: [-F --format]
cases:
  - {with: [-F], grants: [workspace], operands: write}
examples:
  allow: ["ktlint 'src/**/*.kt'", ktlint -F src]
  deny: [ktlint --format /usr/include]
