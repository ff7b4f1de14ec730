package io.mqlab.lab.ssh;

import io.mqlab.api.Io;
import io.mqlab.api.scenario.SshHost;
import io.mqlab.lab.Commands;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One login to a host, which all its programs share. The user's configuration, agent and jump hosts
 * apply, and the host's key is checked. It ends when mqlab does, however that happens.
 */
public final class SshConnection implements AutoCloseable {
  private static final Duration CLOSE_TIME = Duration.ofSeconds(3);
  private static final List<String> OPTIONS =
      List.of(
          "BatchMode=yes",
          "ConnectTimeout=20",
          "ServerAliveInterval=10",
          "ServerAliveCountMax=4",
          "ControlPersist=no",
          // What suits the user's own logins would get in the way, or lend the host their keys.
          "ClearAllForwardings=yes",
          "ForwardAgent=no",
          "ForwardX11=no",
          "PermitLocalCommand=no",
          "RemoteCommand=none");

  private final SshHost host;
  private final List<String> ssh;
  private final RemoteProgram master;

  private SshConnection(SshHost host, List<String> ssh, RemoteProgram master) {
    this.host = host;
    this.ssh = ssh;
    this.master = master;
  }

  /** Logs in, or says why it cannot. */
  public static SshConnection open(SshHost host, Optional<Path> config) {
    // Not the JVM's own temporary folder, whose name may be too long for a socket.
    Path sockets =
        Io.attempt(
            "make a folder for SSH's socket",
            () -> Files.createTempDirectory(Path.of("/tmp"), "mqlab-ssh-"));
    List<String> ssh = new ArrayList<>(List.of(Commands.locate("ssh"), "-T"));
    config.ifPresent(file -> ssh.addAll(List.of("-F", file.toString())));
    OPTIONS.forEach(option -> ssh.addAll(List.of("-o", option)));
    ssh.addAll(List.of("-S", sockets.resolve("socket").toString()));
    host.user().ifPresent(user -> ssh.addAll(List.of("-l", user)));
    host.port().ifPresent(port -> ssh.addAll(List.of("-p", Integer.toString(port))));
    List<String> removingFolder =
        Commands.script("folder=$1; shift; \"$@\"; rmdir \"$folder\"", List.of(sockets.toString()));
    // The shared login lasts as long as this program, which waits on a pipe that only mqlab holds.
    return new SshConnection(
        host,
        ssh,
        RemoteProgram.start(
            host,
            Commands.join(removingFolder, Commands.join(ssh, List.of("-o", "ControlMaster=yes"))),
            Commands.script("read -r _", List.of())));
  }

  public SshHost host() {
    return host;
  }

  /** Starts a program on the host. No shell interprets its words. */
  public RemoteProgram start(List<String> command) {
    return RemoteProgram.start(
        host, Commands.join(ssh, List.of("-o", "ControlMaster=no")), command);
  }

  /** Runs a program that is expected to succeed, and returns its standard output. */
  public String run(List<String> command, Duration longest) {
    try (RemoteProgram program = start(command)) {
      return program.finish(longest);
    }
  }

  @Override
  public void close() {
    try (master) {
      master.endInput();
      master.awaitEnd(CLOSE_TIME);
    }
  }
}
