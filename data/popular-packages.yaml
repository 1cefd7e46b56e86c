# Names that are often mistyped, as package_name() spells them. A name one edit away is a warning sign.
popular-names:
  - ecosystem: !c ECOSYSTEM_NPM
    names: !words [
      angular, async, autoprefixer, axios, bcrypt, bcryptjs, bluebird, body-parser, chai, chalk, cheerio,
      chokidar, classnames, color, colors, commander, concurrently, cookie-parser, core-js, cors, cross-env,
      cross-spawn, cypress, date-fns, dayjs, debug, discord.js, dotenv, electron, esbuild, eslint, ethers,
      execa, express, fastify, fs-extra, glob, graphql, handlebars, helmet, husky, immer, inquirer, ioredis,
      jest, jquery, js-yaml, jsdom, jsonwebtoken, lodash, minimist, mocha, moment, mongodb, mongoose, morgan,
      mssql, multer, mysql, mysql2, nanoid, next, node-fetch, nodemailer, nodemon, nuxt, openai, passport,
      playwright, postcss, preact, prettier, prisma, puppeteer, react, react-dom, react-redux, react-router,
      react-router-dom, redis, redux, request, rimraf, rollup, rxjs, sass, semver, sequelize, sharp,
      socket.io, sqlite3, supertest, svelte, tailwindcss, three, ts-node, tslib, tslint, typescript,
      underscore, uuid, vite, vitest, vue, webpack, winston, yaml, yargs, zod, zustand, "@babel/core",
      "@types/node", "@types/react"]
  - ecosystem: !c ECOSYSTEM_PYPI
    names: !words [
      aiohttp, alembic, anthropic, attrs, beautifulsoup4, black, boto, boto3, botocore, celery, certifi, cffi,
      click, colorama, coverage, cryptography, django, fastapi, flake8, flask, gunicorn, httpx, idna, jinja2,
      jsonschema, keras, langchain, lxml, markupsafe, matplotlib, mypy, networkx, nltk, numba, numpy, openai,
      opencv-python, openpyxl, packaging, pandas, paramiko, pillow, playwright, protobuf, psutil, psycopg,
      psycopg2, psycopg2-binary, pyarrow, pycryptodome, pycryptodomex, pydantic, pygame, pyjwt, pylint,
      pymongo, pymysql, pytest, python-dateutil, python-dotenv, pytz, pyyaml, redis, requests, rich, ruff,
      scapy, scikit-learn, scipy, scrapy, seaborn, selenium, setuptools, sqlalchemy, sympy, tensorflow, torch,
      tqdm, transformers, typer, typing-extensions, urllib3, uvicorn, virtualenv, websockets, werkzeug, wheel]
  - ecosystem: !c ECOSYSTEM_CARGO
    names: !words [
      actix-web, anyhow, async-trait, axum, base64, bitflags, bytes, chrono, clap, criterion, crossbeam,
      diesel, env-logger, futures, hashbrown, hyper, indexmap, itertools, lazy-static, libc, log, once-cell,
      parking-lot, proc-macro2, quote, rand, rayon, regex, reqwest, rusqlite, rust-decimal, rustls, serde,
      serde-json, serde-yaml, sha1, sha2, sha3, smallvec, sqlx, syn, tempfile, thiserror, time, tokio, toml,
      tonic, tower, tracing, tracing-subscriber, url, uuid, walkdir, wasm-bindgen]
  - ecosystem: !c ECOSYSTEM_GO
    names: !words [
      github.com/boltdb/bolt, github.com/gin-gonic/gin, github.com/go-chi/chi, github.com/go-sql-driver/mysql,
      github.com/golang-jwt/jwt, github.com/google/go-cmp, github.com/google/uuid, github.com/gorilla/mux,
      github.com/gorilla/websocket, github.com/jackc/pgx, github.com/joho/godotenv, github.com/labstack/echo,
      github.com/lib/pq, github.com/mattn/go-sqlite3, github.com/pkg/errors, github.com/rs/zerolog,
      github.com/shopspring/decimal, github.com/sirupsen/logrus, github.com/spf13/cobra,
      github.com/spf13/viper, github.com/stretchr/testify, go.uber.org/zap, google.golang.org/grpc,
      google.golang.org/protobuf, gorm.io/gorm]
  - ecosystem: !c ECOSYSTEM_RUBYGEMS
    names: !words [
      activerecord, activesupport, bcrypt, bootsnap, bundler, capybara, devise, dotenv, factory_bot, faker,
      faraday, httparty, jekyll, json, minitest, mysql2, nokogiri, pg, pry, puma, rack, rails, rake, redis,
      rest-client, rspec, rspec-rails, rubocop, sidekiq, simplecov, sinatra, sqlite3, thor, webmock]
  - ecosystem: !c ECOSYSTEM_MAVEN
    names: !words [
      "ch.qos.logback:logback-classic", "com.fasterxml.jackson.core:jackson-databind",
      "com.google.code.gson:gson", "com.google.guava:guava", "com.squareup.okhttp3:okhttp",
      "com.squareup.retrofit2:retrofit", "commons-io:commons-io", "junit:junit",
      "org.apache.commons:commons-lang3", "org.apache.logging.log4j:log4j-core", "org.assertj:assertj-core",
      "org.jetbrains.kotlin:kotlin-stdlib", "org.junit.jupiter:junit-jupiter", "org.mockito:mockito-core",
      "org.postgresql:postgresql", "org.projectlombok:lombok", "org.slf4j:slf4j-api",
      "org.springframework.boot:spring-boot-starter-web", "org.yaml:snakeyaml"]

# What `safesh doctor --reviewer` has reviewed: popular, and seldom released, so that its facts pass on any day.
trial-package: ms
