package io.mqlab.api.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.Address;
import java.nio.file.Path;
import java.util.Set;

/**
 * The place where one node runs. It may be another machine, so its paths are for the node's
 * commands, and its files are reached only through these methods.
 */
public interface Host {
  String name();

  /** The address that the node binds. */
  String address();

  /**
   * The port to use in place of the broker's usual one. The same question gets the same answer. Ask
   * for every port that the node opens: on another machine, faults touch no others.
   */
  int port(int usual);

  /** What the node binds: the {@link #address} with the {@link #port}. */
  default Address endpoint(int usualPort) {
    return new Address(address(), port(usualPort));
  }

  /**
   * Where peers and clients are to reach that port. It differs from the {@link #endpoint} when
   * mqlab's relay carries the traffic.
   */
  default Address advertised(int usualPort) {
    return endpoint(usualPort);
  }

  /** A private folder, removed after the run. */
  Path directory();

  /** The installation as it lies on this host. */
  Installation copyOf(Installation installation);

  /** A program of the host's JDK, such as {@code java}. */
  Path javaProgram(String name);

  /** The names of the environment variables that the node's commands would inherit. */
  Set<String> variables();

  /** Writes a file under {@link #directory} that only its owner can read, and returns its path. */
  Path write(String fileName, byte[] bytes);

  default Path write(String fileName, String text) {
    return write(fileName, text.getBytes(UTF_8));
  }

  /** A text file under {@link #directory}. */
  String read(String fileName);

  /** The size of all the files in a folder under {@link #directory}; 0 if it cannot be seen. */
  long bytesIn(String folderName);

  /** How full the disk under {@link #directory} is, from 0 to 1. */
  double diskShare();
}
