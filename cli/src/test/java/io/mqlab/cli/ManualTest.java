package io.mqlab.cli;

import static io.mqlab.cli.support.Mqlab.CHECKOUT;
import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.Mode;
import io.mqlab.cli.command.ScenarioOptions;
import io.mqlab.cli.run.ScenarioCommand;
import io.mqlab.cli.study.TuneCommand;
import io.mqlab.cli.support.InProcess;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.ShownCommand;
import io.mqlab.engine.PlugIns;
import io.mqlab.lab.fault.Faults;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.Resolver;
import io.mqlab.store.scenario.ScenarioDraft;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** What the manual, the help and examples/ tell people to run is valid. No broker is started. */
class ManualTest {
  // Given no files, these check their flags and stop.
  private static final Set<String> READERS =
      Set.of("check", "compare", "merge", "report", "shrink");
  private static final String NO_SUCH_FILE = "(?s).*(does not exist|no such file).*";

  @TempDir Path folder;

  static Stream<Path> pages() {
    return Stream.concat(files(CHECKOUT, "md", false), files(CHECKOUT.resolve("docs"), "md", true));
  }

  static Stream<ShownCommand> commands() {
    return Stream.concat(
        pages()
            .filter(page -> !page.endsWith("CHANGELOG.md"))
            .flatMap(page -> ShownCommand.inPage(page.getFileName().toString(), Mqlab.read(page))),
        InProcess.commands().flatMap(it -> ShownCommand.inLines("help", examplesOf(it))));
  }

  @ParameterizedTest
  @MethodSource("io.mqlab.cli.support.InProcess#commands")
  void helpEndsWithExamples(List<String> command) {
    String help = InProcess.run(InProcess.join(command, "--help").toArray()).exits(0).out();

    assertThat(help).contains("-h, --help", "\nExamples:\n").doesNotContain("%n");
    String examples = help.substring(help.indexOf("\nExamples:\n")).strip();
    // A line that picocli has wrapped starts at the margin, and cannot be pasted.
    assertThat(examples.lines().skip(1)).allMatch(line -> line.startsWith("  "));
    assertThat(examples).contains("mqlab " + String.join(" ", command));
  }

  @Test
  void aLongHelpIsInGroupsAndHasALineForEachFault() {
    String help = InProcess.run("verify", "--help").exits(0).out();

    assertThat(help)
        .containsSubsequence(
            "\nCommon options:\n",
            "--config=",
            "\nYour application:\n",
            "--app=",
            "\nOther options:\n",
            "--seed=",
            "\nFaults:\n");
    assertThat(Faults.names()).allMatch(name -> help.contains("\n  " + name + " "));
  }

  @Test
  void theManualStaysShort() {
    assertThat(words(Stream.of(CHECKOUT.resolve("README.md")))).isLessThanOrEqualTo(900);
    assertThat(words(files(CHECKOUT.resolve("docs"), "md", true))).isLessThanOrEqualTo(20_000);
  }

  private static int words(Stream<Path> pages) {
    return pages.mapToInt(it -> StringUtils.split(Mqlab.read(it)).length).sum();
  }

  @Test
  void everyCommandThatIsShownIsValid() {
    List<ShownCommand> shown = commands().toList();

    assertThat(shown).hasSizeGreaterThan(100);
    assertThat(shown.stream().flatMap(it -> fault(it).map(why -> it + "\n" + why).stream()))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "verfy kafka",
        "bench",
        "bench kafka --rat 5",
        "bench kafka --config c.properties --set producer.ackz=1",
        "tune kafka --duration 5",
        "run examples/gone.yaml",
        "check h.edn --checker totl-queue",
        "catalog run kafka-acks-9"
      })
  void aCommandThatHasGoneStaleIsNoticed(String words) {
    assertThat(ShownCommand.inPage("page", "```sh\n./mqlab " + words + "  # why\n```\n"))
        .singleElement()
        .matches(it -> fault(it).isPresent());
  }

  @Test
  void everyExampleIsAValidScenarioOrServesACommandThatIsShown() {
    List<String> named = commands().flatMap(it -> it.words().stream()).toList();

    assertThat(files(CHECKOUT.resolve("examples"), "yaml", true))
        .filteredOn(
            file ->
                isScenario(Mqlab.read(file))
                    || !named.contains(CHECKOUT.relativize(file).toString()))
        .hasSizeGreaterThan(20)
        .allSatisfy(file -> InProcess.run("run", file, "--dry-run").exits(0));
  }

  @Test
  void everyScenarioInTheManualIsValid() {
    assertThat(
            pages().map(Mqlab::read).flatMap(ShownCommand::blocks).filter(ManualTest::isScenario))
        .isNotEmpty()
        .allSatisfy(
            yaml -> {
              Path file = folder.resolve("shown.yaml");
              Files.writeString(file, yaml.replaceAll("\\$\\{env:\\w+}", "Login required;"));
              assertThat(fault(InProcess.run("run", file, "--dry-run"))).as(yaml).isEmpty();
            });
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadSomewhere(Path page) {
    Matcher link = Pattern.compile("]\\((?!https?:)([^)#]*)#?([^)]*)\\)").matcher(Mqlab.read(page));
    while (link.find()) {
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      assertThat(target).exists();
      if (!link.group(2).isEmpty()) {
        assertThat(anchors(target)).as(link.group()).contains(link.group(2));
      }
    }
  }

  private Optional<String> fault(ShownCommand shown) {
    List<String> words = shown.words().stream().map(this::located).toList();
    try {
      List<CommandLine> parsed =
          Main.commandLine().parseArgs(words.toArray(String[]::new)).asCommandLineList();
      CommandLine command = parsed.get(parsed.size() - 1);
      return shown.hasBlanks() || command.isUsageHelpRequested()
          ? Optional.empty()
          : resolve(command, words);
    } catch (CommandLine.MissingParameterException e) {
      return shown.whole() ? Optional.of(e.getMessage()) : Optional.empty();
    } catch (CommandLine.ParameterException | BadInputException e) {
      return Optional.of(e.getMessage());
    }
  }

  private static Optional<String> resolve(CommandLine command, List<String> words) {
    Object kind = command.getCommand();
    if (kind instanceof ScenarioCommand) {
      return fault(InProcess.run(InProcess.join(words, "--dry-run").toArray()));
    }
    if (READERS.contains(command.getCommandName())) {
      return fault(InProcess.run(words.toArray()));
    }
    if (kind instanceof TuneCommand) {
      ScenarioDraft flags = ScenarioOptions.given(command.getCommandSpec());
      ScenarioDraft draft = ScenarioCommand.on(Mode.BENCH, words.get(1)).overriddenBy(flags);
      ResolvedScenario resolved = Resolver.resolve(draft, Map.of(), PlugIns::serving);
      resolved.broker().validate(resolved.scenario());
    }
    if (words.size() > 2 && words.get(0).equals("catalog") && words.get(2).matches("\\w[\\w-]*")) {
      return fault(InProcess.run("catalog", "show", words.get(2)));
    }
    return Optional.empty();
  }

  /** A file of the reader's own may be missing, but not one of the project's. */
  private static Optional<String> fault(Mqlab.Ended ended) {
    boolean readersOwn =
        ended.err().matches(NO_SUCH_FILE)
            && !ended.err().contains(CHECKOUT.resolve("examples").toString());
    return ended.exitCode() == 0 || readersOwn ? Optional.empty() : Optional.of(ended.err());
  }

  /** Finds the project's files, and stands in for the simplest of the reader's. */
  private String located(String word) {
    if (word.startsWith("examples/")) {
      return CHECKOUT.resolve(word).toString();
    }
    try {
      return word.matches("\\w+\\.(properties|jsonl)")
          ? Files.writeString(folder.resolve(word), "client.id=the-readers-own\n").toString()
          : word;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String examplesOf(List<String> command) {
    String help = InProcess.run(InProcess.join(command, "--help").toArray()).out();
    return help.substring(help.lastIndexOf("\nExamples:\n") + 1);
  }

  private static boolean isScenario(String yaml) {
    return Pattern.compile("(?m)^mode: ").matcher(yaml).find();
  }

  private static Stream<String> anchors(Path page) {
    return Mqlab.read(page)
        .lines()
        .filter(line -> line.startsWith("#"))
        .map(
            line ->
                line.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").strip().replace(' ', '-'));
  }

  private static Stream<Path> files(Path folder, String ending, boolean deep) {
    return FileUtils.listFiles(folder.toFile(), new String[] {ending}, deep).stream()
        .map(File::toPath)
        .sorted();
  }
}
