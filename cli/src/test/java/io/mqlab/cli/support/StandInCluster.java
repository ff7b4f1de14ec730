package io.mqlab.cli.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.Clock;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Puts on the PATH a {@code kubectl} that runs each pod's command as a local process. */
public record StandInCluster(Path folder) implements AutoCloseable {
  /** The pod of this index runs under these words, such as those that set its clock wrong. */
  public Mqlab mqlab(Path workingFolder, int index, String wrapper)
      throws IOException, URISyntaxException {
    Path bin = Files.createDirectories(folder.resolve("bin"));
    Path kubectl =
        Files.copy(Path.of(getClass().getResource("kubectl.py").toURI()), bin.resolve("kubectl"));
    Files.setPosixFilePermissions(kubectl, PosixFilePermissions.fromString("rwx------"));
    Files.createSymbolicLink(bin.resolve("mqlab"), Mqlab.CHECKOUT.resolve("cli/target/bin/mqlab"));
    return new Mqlab(workingFolder)
        .with("PATH", bin + ":" + System.getenv("PATH"))
        .with("STAND_IN", folder.toString())
        .with("STAND_IN_WRAPPER_" + index, wrapper);
  }

  /** A manifest as it was created. */
  public String created(String kind) {
    return Mqlab.read(folder.resolve(kind + ".json"));
  }

  /** The arguments of every call, a line each. */
  public String calls() {
    return Mqlab.read(folder.resolve("calls"));
  }

  /** Ends the pods that are left, and waits for them. */
  @Override
  public void close() throws IOException {
    List<Path> pods;
    try (Stream<Path> all = Files.list(folder)) {
      pods = all.filter(it -> Files.exists(it.resolve("pid"))).toList();
    }
    for (Path pod : pods) {
      BooleanSupplier ended = () -> Files.exists(pod.resolve("exit"));
      if (!ended.getAsBoolean()) {
        // A wrapper such as faketime must end by itself, or it leaves files in /dev/shm.
        ProcessHandle.of(Long.parseLong(Mqlab.read(pod.resolve("pid")))).stream()
            .flatMap(ProcessHandle::descendants)
            .filter(it -> !it.info().command().orElse("").endsWith("/faketime"))
            .forEach(ProcessHandle::destroyForcibly);
      }
      assertThat(Clock.SYSTEM.after(Duration.ofMinutes(1)).await(ended))
          .as("%s has ended", pod)
          .isTrue();
    }
  }
}
