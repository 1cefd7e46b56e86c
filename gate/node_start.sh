#!/bin/sh
# start.sh NODE ARGUMENT...: becomes that node, with its permission model on and the guard loaded first.
# It runs in the sandbox, since the switch depends on the version and the gate runs nothing.
node=$1
shift
version=$(NODE_OPTIONS='' "$node" --version) || exit
case $version in
v2[01].*) set -- --experimental-permission --allow-worker "$@" ;;
v22.[0-9].* | v22.1[0-4].* | v23.[0-4].*) set -- --experimental-permission --allow-worker "$@" ;;
v2[2-4].*) set -- --permission "$@" ;;
# From 25 on the model also covers the network, which is the sandbox's to decide.
v2[5-9].* | v[3-9][0-9].*) set -- --permission --allow-net "$@" ;;
*)
    echo "safesh: node $version has no permission model: use 20.6 or later" >&2
    exit 126
    ;;
esac
export NODE_OPTIONS="--require ${0%/*}/guard.cjs ${NODE_OPTIONS-}"
exec "$node" "$@"
