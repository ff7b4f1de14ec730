package io.mqlab.cli.run;

import static io.mqlab.cli.command.Flags.require;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Words;
import io.mqlab.cli.command.ScenarioOptions;
import io.mqlab.engine.PlugIns;
import io.mqlab.store.omb.OmbDriver;
import io.mqlab.store.omb.OmbWorkload;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.run.SeriesFolder;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.ScenarioFile;
import io.mqlab.store.scenario.Suite;
import io.mqlab.study.series.SeriesPlan;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    description =
        "Run a scenario file, a folder of them, or an OpenMessaging workload. Flags override it.",
    footer = {
      "%nExamples:",
      "  mqlab run examples/kafka-acks-1.yaml",
      "  mqlab run examples/kafka-acks-1.yaml --set producer.acks=all",
      "  mqlab run examples/suite --broker-home ~/kafka --out before",
      "  mqlab run WORKLOAD.yaml --driver DRIVER.yaml --target kafka --rate 5k --duration 30s"
    })
public final class RunCommand extends ScenarioCommand {
  @Parameters(
      paramLabel = "FILE",
      description = "A scenario file, a run folder to repeat, or a folder of scenario files.")
  private Path file;

  @CommandLine.Option(
      names = "--driver",
      paramLabel = "FILE",
      description = "An OpenMessaging Benchmark driver file. FILE is then one of its workloads.")
  private @Nullable Path driver;

  @Mixin private WorkerOptions workers;

  @Override
  protected ScenarioOptions options() {
    return ScenarioOptions.ALL;
  }

  @Override
  Optional<WorkerOptions> workerOptions() {
    return Optional.of(workers);
  }

  @Override
  List<SeriesPlan.Source> sources(Consumer<String> notes) {
    if (new SeriesFolder(file).holdsSeries()) {
      throw new BadInputException(
          file + " holds a series. Name one of its run folders, and give --repeat.");
    }
    BiFunction<Path, ScenarioDraft, ScenarioDraft> reader = reader(notes);
    if (suite().isPresent()) {
      return Suite.in(file).entrySet().stream()
          .map(
              it -> new SeriesPlan.Source(it.getKey(), flags -> reader.apply(it.getValue(), flags)))
          .toList();
    }
    Path one = Files.isDirectory(file) ? new RunFolder(file).scenario() : file;
    return List.of(new SeriesPlan.Source("", flags -> reader.apply(one, flags)));
  }

  @Override
  Map<String, String> series() {
    Collection<Path> files =
        suite().isPresent()
            ? Suite.in(file).values()
            : Files.isRegularFile(file) ? List.of(file) : List.of();
    Map<Map<String, String>, Path> kinds = new LinkedHashMap<>();
    files.stream()
        .filter(each -> driver == null && !OmbWorkload.isOne(each))
        .forEach(each -> kinds.putIfAbsent(ScenarioFile.series(each), each));
    require(
        kinds.size() <= 1,
        Words.some(kinds.values().stream().map(Path::toString).toList())
            + " differ in their 'vary' or 'repeat'. Make those the same, or run each by itself.");
    return kinds.keySet().stream().findFirst().orElse(Map.of());
  }

  @Override
  Optional<String> suite() {
    return Files.isDirectory(file) && !Files.exists(new RunFolder(file).scenario())
        ? Optional.of(Objects.toString(file.toAbsolutePath().normalize().getFileName(), "suite"))
        : Optional.empty();
  }

  private BiFunction<Path, ScenarioDraft, ScenarioDraft> reader(Consumer<String> notes) {
    if (driver == null) {
      return (scenario, flags) -> scenario(scenario).overriddenBy(flags);
    }
    OmbDriver cluster = OmbDriver.read(driver, PlugIns.all());
    return (workload, flags) -> OmbWorkload.read(workload, cluster, flags, System.getenv(), notes);
  }

  private static ScenarioDraft scenario(Path file) {
    try {
      return ScenarioFile.read(file);
    } catch (BadInputException e) {
      throw OmbWorkload.isOne(file)
          ? new BadInputException(file + " is an OpenMessaging workload. Give --driver too.", e)
          : e;
    }
  }
}
