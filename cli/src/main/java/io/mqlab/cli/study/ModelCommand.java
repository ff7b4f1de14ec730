package io.mqlab.cli.study;

import static io.mqlab.cli.command.Flags.require;

import io.mqlab.ability.model.FormalModel;
import io.mqlab.ability.model.Specification;
import io.mqlab.api.BadInputException;
import io.mqlab.api.MqlabException;
import io.mqlab.api.Names;
import io.mqlab.api.Units;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.scenario.Mode;
import io.mqlab.cli.command.Flags;
import io.mqlab.cli.command.ResultCommand;
import io.mqlab.cli.command.RunContext;
import io.mqlab.cli.command.ScenarioOptions;
import io.mqlab.cli.run.ScenarioCommand;
import io.mqlab.engine.PlugIns;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.study.StudyRunner;
import io.mqlab.study.model.ModelCheck;
import io.mqlab.study.model.SpecificationFiles;
import io.mqlab.study.model.Tlc;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "model",
    description =
        "Have TLC, the TLA+ model checker, try every order of a few messages and faults against"
            + " your replication settings, or check a specification of your own.",
    footer = {
      "%nExamples:",
      "  mqlab model kafka --set producer.acks=1 --replay",
      "  mqlab model kafka --fault crash-all-nodes --set topic.flush.messages=1",
      "  mqlab model Mine.tla --tlc ~/tla2tools.jar"
    })
public final class ModelCommand extends ResultCommand {
  private static final List<String> FOR_BROKERS =
      List.of(
          "--set",
          "--replicas",
          "--broker-version",
          "--fault",
          "--max-faults",
          "--max-messages",
          "--replay");
  private static final int HIGHEST_BOUND = 9;
  private static final long LEAST_MEMORY = 32 << 20;

  @Parameters(paramLabel = "kafka|FILE.tla", description = "A broker, or your own specification.")
  private String target;

  @CommandLine.Option(
      names = "--fault",
      paramLabel = "NAME[,NAME]",
      description =
          "What may happen: kill-node and partition-random-node (the default), kill-leader,"
              + " partition-leader, hammer-time, and the power cuts crash-random-nodes and"
              + " crash-all-nodes.")
  private List<String> faults = new ArrayList<>();

  @CommandLine.Option(
      names = "--max-faults",
      paramLabel = "N",
      description = "How many faults may happen. Default: min.insync.replicas, and at least 2.")
  private @Nullable String maxFaults;

  @CommandLine.Option(
      names = "--max-messages",
      paramLabel = "N",
      description = "How many messages may be sent. Default: 2.")
  private @Nullable String maxMessages;

  @CommandLine.Option(
      names = "--replay",
      description = "Run the counterexample on a real cluster, and say whether it loses there too.")
  private boolean replay;

  @CommandLine.Option(
      names = "--cfg",
      paramLabel = "FILE",
      description = "TLC's configuration for FILE.tla. Default: FILE.cfg.")
  private @Nullable Path config;

  @CommandLine.Option(
      names = "--tlc",
      paramLabel = "PATH",
      description = "tla2tools.jar, or a class path with TLC. Default: $" + Tlc.VARIABLE + ".")
  private @Nullable String tlc;

  @CommandLine.Option(
      names = "--budget",
      paramLabel = "TIME",
      description = "How long TLC may search. Default: 10m.")
  private String budget = "10m";

  @CommandLine.Option(
      names = "--memory",
      paramLabel = "SIZE",
      description = "TLC's heap. Default: a quarter of the machine's memory.")
  private @Nullable String memory;

  @Override
  protected ScenarioOptions options() {
    return ScenarioOptions.withSettings(
        List.of(Option.REPLICAS, Option.BROKER_VERSION), Option.OUT);
  }

  @Override
  public Integer call() {
    ScenarioDraft flags = flags();
    Optional<Path> out = outFolder();
    Duration time = Flags.budget(budget);
    OptionalLong heap =
        memory == null
            ? OptionalLong.empty()
            : OptionalLong.of(Flags.read("--memory", memory, ModelCommand::heap));
    RunFolder folder;
    try (RunContext context = RunContext.open(err())) {
      boolean own = target.toLowerCase(Locale.ROOT).endsWith(".tla");
      Consumer<ModelCheck> job = own ? ofUsers() : ofBroker(flags, context);
      Tlc checker =
          new Tlc(
              Optional.ofNullable(tlc),
              new Tlc.Limits(time, heap, context.interrupted()),
              System.getenv(),
              context.progress());
      StudyRunner study = context.study(out, "model");
      folder = study.folder();
      try {
        job.accept(new ModelCheck(study, checker, target));
      } catch (MqlabException e) {
        folder.discardIfUnused(out.isEmpty());
        throw e;
      }
    }
    return publish(folder);
  }

  private Consumer<ModelCheck> ofUsers() {
    for (String flag : FOR_BROKERS) {
      if (spec.commandLine().getParseResult().hasMatchedOption(flag)) {
        throw new BadInputException(
            flag + " is for a broker's model. Your own takes its constants from its .cfg file.");
      }
    }
    Specification own = SpecificationFiles.read(Path.of(target), Optional.ofNullable(config));
    return check -> check.ofUsers(own);
  }

  private Consumer<ModelCheck> ofBroker(ScenarioDraft flags, RunContext context) {
    require(config == null, "--cfg goes with a FILE.tla of your own.");
    FormalModel model = model();
    ScenarioDraft given = ScenarioCommand.on(Mode.VERIFY, target).overriddenBy(flags);
    ScenarioDraft scenario =
        faults.isEmpty() ? given.with(Option.FAULT, String.join(",", model.usualFaults())) : given;
    ResolvedScenario resolved = context.runner().resolve(scenario);
    context.runner().validate(resolved);
    FormalModel.Instance instance =
        model.of(
            resolved.scenario(),
            new FormalModel.Bounds(
                bound("--max-faults", maxFaults), bound("--max-messages", maxMessages)));
    return check -> {
      if (replay) {
        // A fault that this machine cannot bring about is refused before a long search.
        context.runner().install(resolved);
      }
      check.ofBroker(instance, scenario, replay);
    };
  }

  private FormalModel model() {
    Map<String, FormalModel> models = new TreeMap<>();
    for (Broker broker : PlugIns.all()) {
      broker.ability(FormalModel.class).ifPresent(it -> models.put(broker.name(), it));
    }
    FormalModel model = models.get(Names.normalize(target));
    if (model == null) {
      // The target is not repeated: it may be a URL with a password.
      throw new BadInputException(
          "there is a model of "
              + Words.list(models.keySet())
              + " only. Give that name, with your settings as --set, or a FILE.tla of your own.");
    }
    return model;
  }

  private static OptionalInt bound(String flag, @Nullable String typed) {
    return typed == null
        ? OptionalInt.empty()
        : OptionalInt.of(Flags.count(flag, typed, HIGHEST_BOUND));
  }

  private static long heap(String typed) {
    long bytes = Units.bytes(typed);
    require(bytes >= LEAST_MEMORY, "TLC needs at least " + Words.bytes(LEAST_MEMORY) + ".");
    return bytes;
  }
}
