package io.mqlab.cli.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.Clock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs mqlab, and searches all that it shows, writes and starts for secrets. */
public final class Leaks {
  // Less than any JVM lives.
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(60);

  private final Path folder;
  private final Map<String, String> seen = new LinkedHashMap<>();

  /** For runs that work in this folder. */
  public Leaks(Path folder) {
    this.folder = folder;
  }

  /** Runs a command line as {@link Mqlab#run} does. */
  public Mqlab.Ended run(Mqlab mqlab, String words, String... more) {
    Set<Path> inputs = files();
    Mqlab.Running running = mqlab.start(words, more);
    Clock.SYSTEM
        .after(Duration.ofMinutes(5))
        .await(
            () -> {
              running.process().descendants().forEach(child -> note(child, words));
              return Clock.SYSTEM.after(BETWEEN_LOOKS).await(() -> !running.process().isAlive());
            });
    Mqlab.Ended ended = running.await();
    seen.merge("output", ended.out() + ended.err(), String::concat);
    inputs.addAll(List.of(running.out(), running.err()));
    for (Path file : files()) {
      if (!inputs.contains(file)) {
        seen.put("file " + folder.relativize(file), file + "\n" + Mqlab.read(file));
      }
    }
    return ended;
  }

  /** Where the runs so far let the text show: "output", "file NAME" or "command LINE". */
  public List<String> of(String secret) {
    List<String> spellings = new ArrayList<>(List.of(secret));
    // As in an HTTP header, at each of the three places where Base64 can begin.
    for (int skipped = 0; skipped < 3; skipped++) {
      String rest = secret.substring(skipped);
      byte[] triples = rest.substring(0, rest.length() / 3 * 3).getBytes(UTF_8);
      spellings.add(Base64.getEncoder().encodeToString(triples));
    }
    return seen.keySet().stream()
        .filter(place -> spellings.stream().anyMatch(seen.get(place)::contains))
        .toList();
  }

  /** ProcessHandle gives only the start of a long command line. */
  private void note(ProcessHandle child, String typed) {
    try {
      String line = Mqlab.read(Path.of("/proc/" + child.pid() + "/cmdline")).replace('\0', ' ');
      // Between fork and exec, a child is a copy of the process that the user started.
      if (!line.contains("/mqlab " + typed) && !line.contains("cli.Main " + typed)) {
        seen.put("command " + line, line);
      }
    } catch (UncheckedIOException hasEnded) {
      // It was too brief to be seen.
    }
  }

  private Set<Path> files() {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).collect(Collectors.toCollection(HashSet::new));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
