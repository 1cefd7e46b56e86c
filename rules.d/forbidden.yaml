# Programs that act on the machine rather than the project. The sandbox would stop them too, but a
# reason saves the agent from trying again another way.
programs: [mkfs, "mkfs.*", mke2fs, mkdosfs, mkntfs, mkswap, format, wipefs, blkdiscard, badblocks, fdisk, sfdisk, cfdisk, gdisk, sgdisk, parted, partprobe, cryptsetup, hdparm, fsck, "fsck.*", e2fsck, tune2fs, resize2fs, pvcreate, pvremove, vgremove, lvremove, lvreduce, mdadm, zpool]
decision: deny
reason: it can erase a disk, which nothing can undo; leave disks to the user
examples:
  deny: [mkfs.ext4 /dev/sda1, /sbin/mkfs -t vfat /dev/sdb, "format C:", fdisk /dev/sda, parted /dev/sda rm 1, wipefs -a /dev/sda]
---
programs: [sudo, sudoedit, su, doas, pkexec, run0, runuser, nsenter]
decision: deny
reason: commands cannot gain privileges; run it without, on files in the workspace or /tmp, or tell the user what you need
examples:
  deny: [sudo ls, su -c ls, doas make install]
---
programs: [mount]
decision: allow
options:
  text: [-t --types]
  flag: [-a --all]
operands: text
cases:
  - {operand: '(?s).*', decision: deny, reason: &mounts "it changes the machine's file systems; `mount` alone lists them"}
  - {with: [-a], decision: deny, reason: *mounts}
examples:
  allow: [mount, mount -l -t tmpfs]
  deny: [mount /dev/sda1 /mnt, mount -a, "mount -o remount,rw /"]
---
programs: [umount, swapon, swapoff, losetup]
decision: deny
reason: it changes the machine's file systems; `df` lists them
examples:
  deny: [umount /home]
---
programs: [shutdown, reboot, poweroff, halt, init, telinit, kexec]
decision: deny
reason: it would stop the user's machine
examples:
  deny: [shutdown -h now, reboot]
---
programs: [systemctl, systemd-run, service, rc-service, loginctl, launchctl]
decision: deny
reason: the machine's services are the user's; start the server's own program instead, with its data in the workspace or /tmp
examples:
  deny: [systemctl restart nginx, systemctl --user stop pipewire, service postgresql start]
---
programs: [crontab, at, batch]
decision: deny
reason: a scheduled command would run later, outside the sandbox; write the entry to a file for the user to install
examples:
  deny: [crontab -r, crontab a.txt, at midnight]
---
programs: [useradd, userdel, usermod, adduser, deluser, groupadd, groupdel, groupmod, passwd, chpasswd, chsh, visudo]
decision: deny
reason: it changes the machine's accounts; tell the user what you need
examples:
  deny: [useradd builder, passwd]
---
programs: [modprobe, insmod, rmmod, iptables, ip6tables, nft, ufw, firewall-cmd, setenforce, grub-install, update-grub, add-apt-repository, apt-key, apt-mark, dpkg-reconfigure]
decision: deny
reason: it changes the machine's settings; tell the user what you need
examples:
  deny: [modprobe overlay, iptables -F, ufw disable]
---
# System package managers: questions are fine, changes are not.
programs: [apt, apt-get, aptitude, dnf, microdnf, yum, zypper, apk, snap, flatpak, brew]
decision: allow
options:
  text: [-o --option, -t --target-release]
  flag: [--version, -h --help]
operands: text
cases:
  - first: '(?!(list|search|show|showsrc|info|policy|depends|rdepends|deps|why|provides|repolist|repoquery|help)$).*'
    decision: deny
    reason: >-
      system packages are the user's to change; use the project's own package manager, or tell the user
      which package you need
examples:
  allow: [apt list --installed, apt show bc, apt-get --version, dnf info gcc, apk search zlib]
  deny:
    - apt-get install -y bc
    - apt -y -o Dpkg::Use-Pty=0 install list
    - apt-get update
    - apt remove bc
    - dnf install gcc
    - apk add zlib-dev
    - brew install jq
---
programs: [apt-cache, dpkg-query]
decision: allow
operands: text
examples:
  allow: [apt-cache policy bc, dpkg-query -W 'libyaml*']
  deny: [dpkg-query -W > ~/photos/keep.jpg]
---
programs: [dpkg]
decision: allow
syntax: [exact]
options:
  flag: [-l --list, -L --listfiles, -s --status, -S --search, -p --print-avail, -c --contents, -I --info,
         -f --field, -V --verify, -C --audit, --get-selections, --print-architecture,
         --print-foreign-architectures, --compare-versions, --version, --help]
cases:
  - without: [-l, -L, -s, -S, -p, -c, -I, -f, -V, -C, --get-selections, --print-architecture,
              --print-foreign-architectures, --compare-versions, --version, --help]
    decision: deny
    reason: system packages are the user's to change; tell the user which package you need
examples:
  allow: [dpkg -l, dpkg -S /usr/bin/env, dpkg --print-architecture]
  deny: [dpkg -i tool.deb, dpkg --purge bc, dpkg --configure -a]
---
programs: [rpm]
decision: allow
syntax: [exact]
options:
  flag: [-q --query, -V --verify, --version, --help]
  text: [-E --eval, --qf --queryformat]
cases:
  - without: [-q, -V, -E, --version, --help]
    decision: deny
    reason: system packages are the user's to change; tell the user which package you need
examples:
  allow: [rpm -qa, rpm -qi bash]
  deny: [rpm -ivh tool.rpm, rpm -e bc]
---
programs: [pacman, yay, paru]
decision: allow
options:
  flag: [-Q --query, -S --sync, -s --search, -i --info, -V --version, -h --help]
operands: text
cases:
  - without: [-Q, -S, -V, -h]
    decision: deny
    reason: &why system packages are the user's to change; tell the user which package you need
  - {with: [-S], without: [-s, -i], decision: deny, reason: *why}
examples:
  allow: [pacman -Qi bash, pacman -Ss zlib]
  deny: [pacman -Syu, pacman -S bc, pacman -Rs bc]
---
# An approval would not help with these, so they do not wait for one.
programs: [xcodebuild, xcrun, otool, osascript, plutil, networksetup, ipconfig, dns-sd, pbcopy, pbpaste]
decision: deny
reason: it is a program of macOS, and this is Linux
examples:
  deny: [xcodebuild test -scheme A, otool -L a.out]
---
programs: [open, xdg-open, sensible-browser]
decision: deny
reason: commands have no desktop; fetch the page with curl, or take a screenshot with a headless browser and read that
examples:
  deny: ["open http://localhost:5173", xdg-open index.html]
