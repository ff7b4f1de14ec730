package io.mqlab.lab.ssh;

import io.mqlab.lab.Commands;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What a host has. One shell script finds it out, so it can be had where Java cannot.
 *
 * @param facts by the names that {@code survey.sh} gives them
 */
public record HostSurvey(Map<String, List<String>> facts) {
  private static final Duration SURVEY_TIME = Duration.ofSeconds(90);
  private static final int OLDEST_JAVA = 17;

  /**
   * Surveys the host, and changes nothing.
   *
   * @param dataDir whose free space is wanted, in place of the cache's
   * @param programs to look for; with a + after it, one must take the options that mqlab uses
   * @param asRoot commands that do nothing, to be tried as root; their words hold no spaces
   */
  public static HostSurvey of(
      SshConnection host, Optional<Path> dataDir, List<String> programs, List<String> asRoot) {
    List<String> arguments =
        Commands.join(
            List.of(dataDir.map(Path::toString).orElse(""), String.join(" ", programs)), asRoot);
    return new HostSurvey(
        host.run(Scripts.named("survey", arguments), SURVEY_TIME)
            .lines()
            .map(line -> line.split("=", 2))
            .filter(pair -> pair.length == 2)
            .collect(
                Collectors.groupingBy(
                    pair -> pair[0], Collectors.mapping(pair -> pair[1], Collectors.toList()))));
  }

  /** Only what it takes to run mqlab itself there. */
  public static HostSurvey of(SshConnection host) {
    return of(host, Optional.empty(), List.of("tar+", "flock"), List.of());
  }

  /** Why mqlab cannot run there, or a program that was looked for cannot; empty if all can. */
  public List<String> problems() {
    List<String> problems = new ArrayList<>();
    String java = fact("java.specification.version");
    if (!java.matches("\\d+") || Integer.parseInt(java) < OLDEST_JAVA) {
      problems.add(
          "%s. Install %s or later, where a login finds it on the PATH or by JAVA_HOME."
              .formatted(java.isEmpty() ? "Java is missing" : "its Java is " + java, OLDEST_JAVA));
    }
    all("missing").forEach(program -> problems.add("the program '" + program + "' is missing."));
    all("unfit")
        .forEach(
            what ->
                problems.add(
                    "the program "
                        + what
                        + ", as BusyBox's does. Install the one of util-linux or GNU."));
    all("unwritable")
        .forEach(
            folder ->
                problems.add("the folder " + folder + " is missing, or cannot be written to."));
    return problems;
  }

  /** mqlab's folder there. */
  public Path cache() {
    return Path.of(fact("cache"));
  }

  public Path javaHome() {
    return Path.of(fact("java.home"));
  }

  public String fact(String name) {
    return all(name).stream().findFirst().orElse("");
  }

  public List<String> all(String name) {
    return facts.getOrDefault(name, List.of());
  }
}
