package io.mqlab.lab.fetch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.lab.Commands;
import io.mqlab.lab.ScratchFolder;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * Class-data archives for Java servers, which halve a node's start. The nodes of one run list the
 * classes that they load, and the next run makes an archive of those. A JVM passes over an archive
 * that does not fit it.
 */
record ClassArchives(Cache cache) {
  private static final Duration DUMP_TIME = Duration.ofMinutes(3);
  // A younger list may be that of a node that is still starting.
  private static final Duration SETTLED = Duration.ofSeconds(5);

  List<String> flags(List<Path> jars) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String identity =
        java
            + Runtime.version()
            + jars.stream().map(jar -> jar + "@" + jar.toFile().lastModified()).toList();
    Path folder =
        cache.folder("class-archives/" + UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)));
    Path archive = folder.resolve("classes.jsa");
    try {
      List<Path> lists = Files.exists(archive) ? List.of() : settledLists(folder);
      if (!lists.isEmpty()) {
        dump(java, jars, lists, archive);
      }
    } catch (IOException interruptedOrTakenByAnotherRun) {
      // This run starts as slowly as the first.
    }
    if (!Files.exists(archive)) {
      return List.of("-XX:DumpLoadedClassList=" + folder.resolve("%t-%p.list"));
    }
    return archive.toFile().length() == 0
        ? List.of()
        : List.of("-XX:SharedArchiveFile=" + archive, "-Xlog:cds*=off");
  }

  private static List<Path> settledLists(Path folder) throws IOException {
    List<Path> lists = new ArrayList<>();
    try (DirectoryStream<Path> found = Files.newDirectoryStream(folder, "*.list")) {
      found.forEach(lists::add);
    }
    long cutOff = Instant.now().minus(SETTLED).toEpochMilli();
    return lists.stream().allMatch(list -> list.toFile().lastModified() < cutOff)
        ? lists
        : List.of();
  }

  /** If the JVM cannot make one, an empty archive records that, so that it is not tried again. */
  private static void dump(String java, List<Path> jars, List<Path> lists, Path archive)
      throws IOException {
    Set<String> lines = new LinkedHashSet<>();
    for (Path list : lists) {
      // Ids hold only within one list, and a killed node may leave half a line.
      List<String> own = Files.readAllLines(list);
      own.subList(0, Math.max(0, own.size() - 1)).stream()
          .filter(line -> !line.contains(" source: "))
          .forEach(line -> lines.add(line.replaceFirst(" id: \\d+.*", "")));
    }
    try (ScratchFolder work = ScratchFolder.createIn(Objects.requireNonNull(archive.getParent()))) {
      Path made = work.path().resolve("archive");
      int exitCode =
          Commands.runInForeground(
                  List.of(
                      java,
                      "-Xshare:dump",
                      "-Xlog:disable",
                      "-XX:+UseSerialGC",
                      "-XX:SharedClassListFile=" + Files.write(work.path().resolve("list"), lines),
                      "-XX:SharedArchiveFile=" + made,
                      "-cp",
                      jars.stream()
                          .map(Path::toString)
                          .collect(Collectors.joining(File.pathSeparator))),
                  DUMP_TIME)
              .exitCode();
      if (exitCode > 1) {
        throw new IOException("a signal ended it");
      }
      Files.move(
          exitCode == 0 ? made : Files.createFile(work.path().resolve("none")),
          archive,
          StandardCopyOption.ATOMIC_MOVE);
    }
    for (Path list : lists) {
      Files.deleteIfExists(list);
    }
  }
}
