package io.mqlab.lab.ssh;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Io;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Programs for hosts, which keep them in their caches from run to run. So it is no place for a
 * secret. It is made once, and sent to any number of hosts.
 */
public final class UploadSet {
  private static final Duration UPLOAD_TIME = Duration.ofMinutes(30);

  private final List<Path> mqlab = ownClassPath();
  private final List<Upload> uploads;

  /** mqlab itself, and these files and folders. */
  public UploadSet(Collection<Path> files) {
    List<Path> all =
        Stream.concat(mqlab.stream(), files.stream()).map(UploadSet::plain).distinct().toList();
    this.uploads =
        all.stream()
            .filter(
                path ->
                    all.stream().noneMatch(other -> !other.equals(path) && path.startsWith(other)))
            .map(Upload::of)
            .toList();
  }

  public long bytes() {
    return uploads.stream().mapToLong(Upload::bytes).sum();
  }

  /** Uploads whatever the host lacks. */
  public void sendTo(SshConnection host, HostSurvey survey) {
    Set<String> sent = new HashSet<>(survey.all("upload"));
    List<Upload> lacking = uploads.stream().filter(upload -> sent.add(upload.id())).toList();
    if (lacking.isEmpty()) {
      return;
    }
    try (RemoteProgram unpacking = host.start(Scripts.named("unpack", List.of()))) {
      try {
        Upload.pack(lacking, unpacking.input());
      } catch (IOException e) {
        throw new CannotRunException(
            "cannot upload to %s (%s): %s"
                .formatted(host.host(), e.getMessage(), unpacking.errorOutput()),
            e);
      }
      unpacking.finish(UPLOAD_TIME);
    }
  }

  /** Where one of the files lies on a host that has been sent them. */
  public Path placeOf(Path file, HostSurvey host) {
    Path local = plain(file);
    Upload upload =
        uploads.stream().filter(it -> local.startsWith(it.root())).findFirst().orElseThrow();
    return host.cache().resolve("uploads").resolve(upload.placeOf(local));
  }

  /** The command that runs one of mqlab's main classes on a host that has been sent it. */
  public List<String> java(HostSurvey host, List<String> flags, Class<?> main) {
    List<String> command = new ArrayList<>(List.of(host.javaHome().resolve("bin/java").toString()));
    // The JVM's own warnings would otherwise go to standard output.
    command.addAll(List.of("-Xlog:disable", "-XX:+DisplayVMOutputToStderr", "-XX:-UsePerfData"));
    command.addAll(flags);
    command.add("-cp");
    command.add(
        mqlab.stream().map(it -> placeOf(it, host).toString()).collect(Collectors.joining(":")));
    command.add(main.getName());
    return command;
  }

  private static Path plain(Path path) {
    return path.toAbsolutePath().normalize();
  }

  private static List<Path> ownClassPath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        // An empty entry would stand for the user's working folder.
        .filter(entry -> !entry.isEmpty())
        .map(Path::of)
        .flatMap(entry -> Stream.concat(Stream.of(entry), librariesOf(entry)))
        .filter(Files::exists)
        .toList();
  }

  private static Stream<Path> librariesOf(Path entry) {
    if (!Files.isRegularFile(entry)) {
      return Stream.empty();
    }
    try (JarFile jar = new JarFile(entry.toFile())) {
      return Stream.ofNullable(jar.getManifest())
          .flatMap(
              it -> Stream.ofNullable(it.getMainAttributes().getValue(Attributes.Name.CLASS_PATH)))
          .flatMap(list -> Stream.of(list.split(" ")))
          .filter(name -> name.endsWith(".jar"))
          .map(name -> Path.of(entry.toUri().resolve(name)));
    } catch (IOException e) {
      throw Io.failure("read " + entry, e);
    }
  }
}
