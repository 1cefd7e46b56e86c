#!/bin/sh
# start.sh NODE ARGUMENT...: becomes that node, with its permission model on and the guard loaded first.
# It runs in the sandbox, since the switch depends on the version and the gate runs nothing.
node=$1
shift
version=$(NODE_OPTIONS='' "$node" --version) || exit
case $version in
v?.* | v1?.* | v20.?.* | v20.10.* | v21.[0-2].*)
    echo "safesh: node $version is too old for the permission model: use 20.11, or 22 and later" >&2
    exit 126
    ;;
# These need a thread for the guard's import hook.
v2[01].* | v22.?.* | v22.1[0-4].* | v23.[0-4].*) set -- --experimental-permission --allow-worker "$@" ;;
v2[2-4].*) set -- --permission "$@" ;;
# From 25 on the model also covers the network, which is the sandbox's to decide.
*) set -- --permission --allow-net "$@" ;;
esac
export NODE_OPTIONS="--require ${0%/*}/guard.cjs ${NODE_OPTIONS-}"
# The command did not ask for the options that these warn of.
exec "$node" --disable-warning=ExperimentalWarning --disable-warning=SecurityWarning "$@"
