# The first process of new network, mount and PID namespaces. It starts the servers that SshHosts
# describes, says "ready", and ends them all when its input closes.
set -eu
PATH=$PATH:/usr/sbin:/sbin
folder=$1 packages=$2 count=$3 java=$4
[ $$ = 1 ]

mount -t tmpfs -o mode=755 none /run
mkdir /run/sshd /run/home /run/java /run/openssh
mount --bind "$java" /run/java
mount --bind "$packages" /run/openssh
cp -a /etc /run/etc
mount --bind /run/etc /etc
echo 'tenant:x:61000:61000::/run/home:/bin/sh' >>/etc/passwd
echo 'tenant:x:61000:' >>/etc/group
echo 'tenant:*:20000:0:99999:7:::' >>/etc/shadow
grep -q '^sshd:' /etc/passwd || echo 'sshd:x:61001:65534::/run/sshd:/bin/false' >>/etc/passwd
printf '%s\n' 'Defaults secure_path=/usr/sbin:/usr/bin:/sbin:/bin' 'tenant ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers
echo '127.0.0.1 localhost' >/etc/hosts

cd "$folder"
ssh-keygen -q -t ed25519 -N '' -f host-key
ssh-keygen -q -t ed25519 -N '' -f key
cp key.pub /run/authorized_keys
cat >sshd_config <<END
HostKey "$folder/host-key"
AuthorizedKeysFile /run/authorized_keys
PidFile none
SetEnv JAVA_HOME=/run/java
END
# From OpenSSH 9.8 on, the server is several programs.
[ ! -e /run/openssh/usr/lib/openssh/sshd-session ] || echo 'SshdSessionPath /run/openssh/usr/lib/openssh/sshd-session' >>sshd_config
[ ! -e /run/openssh/usr/lib/openssh/sshd-auth ] || echo 'SshdAuthPath /run/openssh/usr/lib/openssh/sshd-auth' >>sshd_config
libraries=$(printf '%s:' /run/openssh/usr/lib/*-linux-* /run/openssh/lib/*-linux-*)

ip link set lo up
ip link add name switch type bridge
ip address add 10.88.0.100/24 dev switch
ip link set switch up
for n in $(seq "$count"); do
  echo "10.88.0.$n h$n" >>/etc/hosts
  echo "10.88.0.$n $(cat host-key.pub)" >>known_hosts
  printf 'Host h%s\n  HostName 10.88.0.%s\n' "$n" "$n" >>config
  install -d -o 61000 -g 61000 "h$n"
  ip netns add "h$n"
  ip link add name "to-h$n" type veth peer name eth0 netns "h$n"
  ip link set "to-h$n" master switch up
  ip -n "h$n" address add "10.88.0.$n/24" dev eth0
  ip -n "h$n" link set eth0 up
  ip -n "h$n" link set lo up
  # shellcheck disable=SC2016 # For the inner shell.
  LD_LIBRARY_PATH=${libraries%:} nsenter "--net=/run/netns/h$n" unshare --mount --uts sh -ec '
    echo "$1" >/proc/sys/kernel/hostname
    mount --bind "$1" /run/home
    /run/openssh/usr/sbin/sshd -f "$2/sshd_config" -E "$2/$1.log"' sh "h$n" "$folder" </dev/null >&2
done
cat >>config <<END
Host *
  User tenant
  IdentityFile "$folder/key"
  IdentitiesOnly yes
  UserKnownHostsFile "$folder/known_hosts"
END

for n in $(seq "$count"); do
  ssh -n -F "$folder/config" -o BatchMode=yes -o ConnectionAttempts=20 "h$n" sudo -n true >&2
done
echo ready
# The first process must collect orphans, which a shell does only while it waits for a child.
cat >/dev/null
