package io.mqlab.cli.run;

import static io.mqlab.cli.command.Flags.require;

import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.FileUse;
import io.mqlab.api.scenario.Mode;
import io.mqlab.cli.command.Flags;
import io.mqlab.cli.command.ListenOption;
import io.mqlab.cli.command.ResultCommand;
import io.mqlab.cli.command.RunContext;
import io.mqlab.cli.output.ExitCode;
import io.mqlab.engine.run.Runner;
import io.mqlab.engine.run.shard.ShardConfig;
import io.mqlab.report.FileView;
import io.mqlab.report.PlainText;
import io.mqlab.report.metrics.MetricsServer;
import io.mqlab.report.metrics.RunMetrics;
import io.mqlab.store.run.Json;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.OptionValue;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.ScenarioFile;
import io.mqlab.store.scenario.Variation;
import io.mqlab.study.series.SeriesLoop;
import io.mqlab.study.series.SeriesPlan;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** A command that does a run, or a series of them, and shows the result. */
public abstract class ScenarioCommand extends ResultCommand {
  public static final String TARGET_HELP =
      "kafka, rabbitmq, rocketmq or in verify etcd, for a cluster that mqlab starts, or the URL of"
          + " a running one: kafka://HOST:PORT[,...], amqp[s]://USER:PASSWORD@HOST[,...]/VHOST,"
          + " rocketmq://HOST:PORT or etcd://HOST:PORT[,...]";

  private static final int USUAL_REPEATS = 5;
  private static final int MOST_REPEATS = 1000;

  @CommandLine.Option(
      names = "--repeat",
      paramLabel = "N",
      description =
          "Run N times, for confidence intervals and for 'mqlab compare'. Default: "
              + USUAL_REPEATS
              + " with --vary or a folder of scenarios, else once.")
  private @Nullable String repeat;

  @CommandLine.Option(
      names = "--vary",
      paramLabel = "KEY=A,B",
      description = "Try each value of an option or a SCOPE.KEY setting, interleaved.")
  private List<String> vary = new ArrayList<>();

  @CommandLine.Option(
      names = "--dry-run",
      description = "Check the scenario and print it with its defaults. Nothing is contacted.")
  private boolean dryRun;

  @CommandLine.Mixin private ListenOption listen;

  /**
   * What the flags override.
   *
   * @param notes told where a run will depart from what a file says
   */
  abstract List<SeriesPlan.Source> sources(Consumer<String> notes);

  /** What to call the scenarios together, if they are a suite. */
  Optional<String> suite() {
    return Optional.empty();
  }

  /** A file's {@code vary} and {@code repeat}, for which the flags of those names stand in. */
  Map<String, String> series() {
    return Map.of();
  }

  /** Empty for a command whose load cannot be shared. */
  Optional<WorkerOptions> workerOptions() {
    return Optional.empty();
  }

  public static ScenarioDraft on(Mode mode, String target) {
    return ScenarioDraft.EMPTY
        .with(Option.MODE, new OptionValue(mode.toString(), "the command"))
        .with(Option.TARGET, new OptionValue(target, "the target"));
  }

  @Override
  public final Integer call() {
    Map<String, String> inFile = series();
    repeat = repeat == null ? inFile.get("repeat") : repeat;
    vary = vary.isEmpty() ? Stream.ofNullable(inFile.get("vary")).toList() : vary;
    Optional<ShardConfig> shards = workerOptions().flatMap(WorkerOptions::shardConfig);
    if (shards.isPresent()) {
      if (repeat != null || !vary.isEmpty() || suite().isPresent()) {
        throw new BadInputException(
            "workers do one run at a time, with no --repeat, --vary or folder of scenarios. Gather"
                + " the runs in a folder, and give that to 'mqlab compare'.");
      }
      require(!listen.given(), "--listen serves one process's load, so it cannot go with workers.");
      SharedRun shared = new SharedRun(workerOptions().orElseThrow(), shards.get(), out(), err());
      return shared.perform(this::loneDraft, dryRun, json).map(this::publish).orElse(ExitCode.PASS);
    }
    int repeats = repeat == null ? USUAL_REPEATS : Flags.count("--repeat", repeat, MOST_REPEATS);
    RunFolder folder;
    RunMetrics metrics = new RunMetrics();
    try (MetricsServer unused = listen.given() && !dryRun ? listen.serve(metrics, err()) : null;
        RunContext context = RunContext.open(err(), () -> false, metrics)) {
      Runner runner = context.runner();
      SeriesPlan plan = plan(runner);
      if (dryRun) {
        describe(plan, out());
      }
      if (!plan.refusals().isEmpty()) {
        throw new BadInputException(String.join("\nmqlab: ", plan.refusals()));
      }
      if (dryRun) {
        return ExitCode.PASS;
      }
      if (repeat == null && vary.isEmpty() && suite().isEmpty()) {
        folder = runner.run(plan.cells().get(0).resolved());
      } else {
        Consumer<RunFolder> afterRun =
            run -> {
              metrics.ended(run.readResult());
              context.afterRun(run);
            };
        folder =
            new SeriesLoop(runner, context.progress(), context.interrupted(), afterRun)
                .run(plan, repeats, suite().orElse(plan.cells().get(0).scenario()))
                .files();
      }
    }
    return publish(folder);
  }

  private ScenarioDraft loneDraft() {
    return sources(this::note).get(0).under().apply(flags());
  }

  private SeriesPlan plan(Runner runner) {
    require(vary.size() <= 1, "--vary: vary one thing at a time.");
    ScenarioDraft flags = flags();
    Optional<Variation> variation = vary.stream().findFirst().map(it -> Variation.parse(it, flags));
    Set<String> notes = new LinkedHashSet<>();
    SeriesPlan plan = SeriesPlan.of(sources(notes::add), flags, variation, runner);
    if (!plan.cells().isEmpty()) {
      notes.forEach(this::note);
    }
    return plan;
  }

  /** One YAML document, or one line of JSON, for each variant of each scenario. */
  private void describe(SeriesPlan plan, PrintWriter out) {
    for (SeriesPlan.Cell cell : plan.cells()) {
      ScenarioDraft draft = cell.resolved().draft();
      List<FileUse> files = cell.resolved().scenario().settings().files();
      if (json) {
        Map<String, Object> document = ScenarioFile.toDocument(draft);
        if (!files.isEmpty()) {
          document.put(ScenarioFile.FILES, files);
        }
        out.println(Json.line(document));
        continue;
      }
      if (suite().isPresent() || plan.varied().isPresent()) {
        out.println("--- # " + PlainText.line(plan.title(cell)));
      }
      out.print(ScenarioFile.toYaml(draft));
      files.forEach(file -> new FileView(file).lines().forEach(line -> out.println("# " + line)));
    }
    out.flush();
  }
}
