#!/usr/bin/env bash
# fetch_sources.sh FOLDER PACKAGE...
#
# Unpacks each of Debian's source packages, with its patches, as FOLDER/PACKAGE. It asks the mirrors from which
# this machine takes Debian's programs, and keeps apt's lists in FOLDER, so the machine's own stay as they are.
set -euo pipefail

mkdir -p "$1"/apt/{lists/partial,parts}
cd "$1"
shift
apt=(-o "Dir::Etc::SourceList=$PWD/apt/sources.list" -o "Dir::Etc::SourceParts=$PWD/apt/parts"
    -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt" -o "APT::Sandbox::User=$(id -un)")

# A mirror may list a version whose files it lacks, so the next newest is tried then.
fetch() {
    local version
    for version in $(apt-cache "${apt[@]}" madison "$1" | cut -d '|' -f 2); do
        if (cd apt && apt-get "${apt[@]}" source -qq --download-only "$1=$version"); then
            echo "Unpacking $1 $version"
            rm -rf apt/unpacked
            # apt has checked the files against the signed list.
            dpkg-source --extract --no-check "apt/$1_${version#*:}.dsc" apt/unpacked >/dev/null
            mv apt/unpacked "$1"
            return
        fi
    done
    echo "No version of the source package $1 could be fetched." >&2
    return 1
}

apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Origin: Debian' 'Identifier: Packages' |
    sort -u >apt/sources.list
if [[ ! -s apt/sources.list ]]; then
    echo "apt knows no mirror of Debian. Run apt-get update first." >&2
    exit 1
fi
apt-get "${apt[@]}" update -qq
for package; do
    [[ -d $package ]] || fetch "$package"
done
rm -rf apt
