# The host's own folders, for view/.

# Every command sees these, read-only.
system_folders: [/usr, /etc, /opt, /nix, /gnu, /sys, /bin, /sbin, /lib, /lib32, /lib64, /libx32,
                 # Debian keeps parts of these toolchains here: formats, and installed packages.
                 /var/lib/texmf, /var/lib/ghc, /var/lib/gems,
                 # Without these, the system's package manager says that nothing is installed.
                 /var/lib/dpkg, /var/lib/apt/lists, /var/lib/rpm, /var/lib/pacman]

# Started by root, the sandbox is root to the host's files, and their modes do not keep it out of these.
root_secrets:
  [/etc/shadow, /etc/shadow-, /etc/gshadow, /etc/gshadow-, /etc/sudoers, /etc/sudoers.d, /etc/ssl/private,
   /etc/pki/tls/private, /etc/krb5.keytab, /etc/letsencrypt, /etc/wireguard,
   /etc/NetworkManager/system-connections, /etc/apt/auth.conf, /etc/apt/auth.conf.d/*, /etc/security/opasswd,
   /etc/ssh/ssh_host_*_key]

# Folders of the home folder that no toolchain shows whole, whatever PATH or another search path says.
personal_folders: [.local, .local/share, .local/state, .cache, .config, .ssh, .gnupg, .aws]
