package io.mqlab.lab.remote;

import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.lab.ssh.UploadSet;
import java.nio.file.Path;
import java.util.Set;

/** A node's folder and programs on one of the user's machines. */
record RemoteHost(AgentConnection link, Path directory, UploadSet shipment, Set<String> variables)
    implements Host {
  @Override
  public String name() {
    return link.login.node();
  }

  @Override
  public String address() {
    return link.login.address();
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
            .map(file -> shipment.placeOf(file, link.login.survey()))
            .toList());
  }

  @Override
  public Path javaProgram(String name) {
    return link.login.survey().javaHome().resolve("bin").resolve(name);
  }

  @Override
  public Path write(String fileName, byte[] bytes) {
    link.agent.write(fileName, bytes);
    return directory.resolve(fileName);
  }

  @Override
  public String read(String fileName) {
    return link.agent.read(fileName);
  }

  @Override
  public long bytesIn(String folderName) {
    return link.lost().isPresent() ? 0 : link.agent.bytesIn(folderName);
  }

  @Override
  public double diskShare() {
    return link.agent.diskShare();
  }
}
