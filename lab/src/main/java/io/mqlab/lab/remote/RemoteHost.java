package io.mqlab.lab.remote;

import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.lab.ssh.UploadSet;
import java.nio.file.Path;
import java.util.Set;

/** A node's folder and programs on one of the user's machines. */
record RemoteHost(AgentConnection remote, Path directory, UploadSet uploads, Set<String> variables)
    implements Host {
  @Override
  public String name() {
    return remote.host.node();
  }

  @Override
  public String address() {
    return remote.host.address();
  }

  /** The usual ones are those that the user's firewalls let through. */
  @Override
  public int port(int usual) {
    return usual;
  }

  /** Without its flags, which name files of this machine. */
  @Override
  public Installation copyOf(Installation installation) {
    return new Installation(
        installation.version(),
        installation.files().stream()
            .map(file -> uploads.placeOf(file, remote.host.survey()))
            .toList());
  }

  @Override
  public Path javaProgram(String name) {
    return remote.host.survey().javaHome().resolve("bin").resolve(name);
  }

  @Override
  public Path write(String fileName, byte[] bytes) {
    remote.agent.write(fileName, bytes);
    return directory.resolve(fileName);
  }

  @Override
  public String read(String fileName) {
    return remote.agent.read(fileName);
  }

  @Override
  public long bytesIn(String folderName) {
    return remote.lost().isPresent() ? 0 : remote.agent.bytesIn(folderName);
  }

  @Override
  public double diskShare() {
    return remote.agent.diskShare();
  }
}
