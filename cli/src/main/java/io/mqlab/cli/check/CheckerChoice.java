package io.mqlab.cli.check;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.api.workload.Workload;
import io.mqlab.check.Algorithm;
import io.mqlab.check.CheckResult;
import io.mqlab.check.Checker;
import io.mqlab.check.Checkers;
import io.mqlab.check.Guarantee;
import io.mqlab.check.History;
import io.mqlab.check.Model;
import io.mqlab.check.Models;
import io.mqlab.check.Op;
import io.mqlab.check.Verdict;
import io.mqlab.check.Wording;
import io.mqlab.check.WrongCheckerException;
import io.mqlab.check.format.Values;
import io.mqlab.check.log.LogChecker;
import io.mqlab.engine.PlugIns;
import io.mqlab.engine.record.RecordedRun;
import io.mqlab.engine.record.WorkloadLine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code mqlab check} that say how a history is judged. */
final class CheckerChoice {
  private static final int MOST_NAMED = 8;

  /** The checkers, under Jepsen's names. */
  enum Kind {
    NOOP,
    QUEUE,
    TOTAL_QUEUE("enqueue", "dequeue", "drain"),
    LOG("read-log", "read-removed"),
    SET("add", "read"),
    SET_FULL("add", "read"),
    LINEARIZABLE("read", "write", "cas", "acquire", "release", "enqueue", "dequeue"),
    LINEARIZABLE_REGISTER,
    TRANSACTIONS("send", "transact", "poll", "read"),
    PERF;

    /** The operations that it answers for when it is chosen by default. */
    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> judges;

    Kind(String... judges) {
      this.judges = List.of(judges);
    }
  }

  @Option(
      names = "--checker",
      split = ",",
      paramLabel = "NAME",
      description =
          "noop, queue, total-queue, log, set, set-full, linearizable, linearizable-register,"
              + " transactions or perf. By default, those that fit the history's operations.")
  private List<String> checkers = new ArrayList<>();

  @Option(
      names = "--model",
      paramLabel = "NAME",
      description =
          "For linearizability: register, cas-register, mutex, fifo-queue or unordered-queue.")
  private @Nullable String model;

  @Option(
      names = "--algorithm",
      paramLabel = "NAME",
      description = "For linearizability: auto (the default), wgl, linear or competition.")
  private String algorithm = "auto";

  @Option(
      names = "--guarantee",
      paramLabel = "NAME",
      description =
          "For total-queue, log and set: at-least-once, ordered or exactly-once. Without it they"
              + " judge a run folder as its run did, and otherwise by at-least-once; but"
              + " total-queue and set, if named, as Jepsen does.")
  private @Nullable String guarantee;

  @Option(names = "--fresh-reads", description = "For set-full: a stale read fails.")
  private boolean freshReads;

  @Option(
      names = "--plugin",
      paramLabel = "JAR",
      description = "The plug-in whose own workload made the history, for its checkers.")
  private @Nullable Path plugIn;

  /** Refuses misspelt names before any file is read. */
  void validate() {
    List<Kind> kinds = named();
    algorithm();
    if (model != null) {
      model(model);
    }
    if (guarantee != null) {
      Names.parse(Guarantee.class, "guarantee", guarantee);
    }
    if (!kinds.isEmpty()) {
      refuseIdleOptions(kinds);
    }
  }

  /** Whether it names no way of judging, so that a run's folder is judged as its run was. */
  boolean isUsual() {
    return checkers.isEmpty() && model == null && guarantee == null && !freshReads;
  }

  /** Those of the workload that a recorded run names. A queue's are the judge's own. */
  Map<String, Checker> checkersFor(RecordedRun run) {
    return run.history() != null && !run.plan().queues()
        ? checkersFor(run.history(), null)
        : Map.of();
  }

  boolean plots() {
    return named().contains(Kind.PERF);
  }

  /** The checkers for a history, by name. */
  Map<String, Checker> checkersFor(History history, @Nullable Guarantee ofRun) {
    Optional<WorkloadLine> line = WorkloadLine.of(history);
    if (line.isPresent() && checkers.isEmpty()) {
      refuseIdleOptions(List.of());
      Map<String, Checker> own = new LinkedHashMap<>(workloadOf(line.get()).checkers());
      own.replaceAll((name, checker) -> needingASuccess(checker));
      return own;
    }
    if (plugIn != null) {
      throw new BadInputException(
          "--plugin has no effect with --checker, or on a history that names no workload.");
    }
    List<Kind> kinds = checkers.isEmpty() ? fitting(history) : named();
    refuseIdleOptions(kinds);
    Guarantee level =
        guarantee == null ? ofRun : Names.parse(Guarantee.class, "guarantee", guarantee);
    Map<String, Checker> byName = new LinkedHashMap<>();
    kinds.forEach(kind -> byName.put(Names.of(kind), checker(kind, history, level)));
    List<String> unjudged = checkers.isEmpty() ? unjudged(history, kinds) : List.of();
    if (!unjudged.isEmpty()) {
      String doubt =
          "No checker that was chosen reads %s. To judge the rest alone, give --checker %s."
              .formatted(String.join(", ", unjudged), String.join(",", byName.keySet()));
      byName.put("other-operations", any -> CheckResult.unknown(doubt));
    }
    return byName;
  }

  /** The first few kinds of operation that succeeded, and that none of these checkers reads. */
  private static List<String> unjudged(History history, List<Kind> kinds) {
    return history.clientFunctions().stream()
        .filter(f -> kinds.stream().noneMatch(kind -> kind.judges.contains(f)))
        .filter(f -> ModelInference.any(history, Op.Type.OK, at -> history.f(at).equals(f)))
        .limit(MOST_NAMED)
        .map(Values::briefName)
        .toList();
  }

  /** A plug-in's checker may look only for violations, of which such a history has none. */
  private static Checker needingASuccess(Checker checker) {
    return history -> {
      CheckResult result = checker.check(history);
      return result.verdict() != Verdict.PASS || ModelInference.any(history, Op.Type.OK, at -> true)
          ? result
          : CheckResult.unknown(
              "No operation succeeded, so the history shows nothing about the system.");
    };
  }

  private Workload workloadOf(WorkloadLine line) {
    Stream<Workload> offered =
        PlugIns.all(Optional.ofNullable(plugIn)).stream()
            .filter(broker -> broker.name().equals(line.broker()))
            .flatMap(broker -> broker.workloads().stream());
    return Stream.concat(Workload.BUILT_IN.stream(), offered)
        .filter(it -> it.name().equals(line.workload()))
        .findFirst()
        .orElseThrow(
            () ->
                new WrongCheckerException(
                    "the workload %s is %s's own. Give its jar with --plugin"
                        .formatted(Values.brief(line.workload()), Values.brief(line.broker()))));
  }

  private Checker checker(Kind kind, History history, @Nullable Guarantee level) {
    Guarantee promised = level == null ? Guarantee.AT_LEAST_ONCE : level;
    return switch (kind) {
      case NOOP -> Checkers.noop();
      case QUEUE -> Checkers.queue();
      case TOTAL_QUEUE -> {
        if (checkers.isEmpty()) {
          yield ModelInference.ofQueue(Checkers.totalQueue(promised));
        }
        yield level == null ? Checkers.totalQueue() : Checkers.totalQueue(level);
      }
      case LOG ->
          checkers.isEmpty()
              ? ModelInference.ofQueue(Checkers.log(promised))
              : Checkers.log(promised);
      case SET -> level == null ? Checkers.set() : Checkers.set(level);
      case SET_FULL -> freshReads ? Checkers.setFullWithFreshReads() : Checkers.setFull();
      case LINEARIZABLE -> {
        Checker checker = Checkers.linearizable(modelFor(history), algorithm());
        if (model == null) {
          yield ModelInference.ofModel(checker, false);
        }
        yield checkers.isEmpty() ? checker : asKnossos(checker);
      }
      case LINEARIZABLE_REGISTER -> {
        Checker checker = Checkers.linearizablePerKey(modelFor(history), algorithm());
        yield model == null ? ModelInference.ofModel(checker, true) : checker;
      }
      case TRANSACTIONS -> Checkers.transactions();
      case PERF -> Checkers.perf();
    };
  }

  /**
   * Naming both the checker and the model asks Knossos's question, and its published histories
   * count one as linearizable in which every operation certainly failed.
   */
  private static Checker asKnossos(Checker checker) {
    return history -> {
      CheckResult result = checker.check(history);
      return history.size() == 0
              || history.isCutOff()
              || ModelInference.any(
                  history, Op.Type.INVOKE, at -> history.outcome(at) != Op.Type.FAIL)
          ? result
          : new CheckResult(
              Verdict.PASS,
              "No operation took effect. As in Knossos that is linearizable, but it shows nothing"
                  + " about the system.",
              result.details());
    };
  }

  /** Every checker for which the history holds evidence. */
  private List<Kind> fitting(History history) {
    List<String> found = history.clientFunctions();
    if (model != null) {
      return List.of(Kind.LINEARIZABLE);
    }
    List<Kind> kinds = new ArrayList<>();
    if (found.isEmpty() || found.contains("enqueue")) {
      kinds.add(Kind.TOTAL_QUEUE);
      if (LogChecker.hasEvidence(history)) {
        kinds.add(Kind.LOG);
      }
    }
    if (found.contains("transact")) {
      kinds.add(Kind.TRANSACTIONS);
    } else if (found.contains("add")) {
      kinds.add(guarantee == null ? Kind.SET_FULL : Kind.SET);
    }
    if (!kinds.isEmpty()) {
      return kinds;
    } else if (fits(Models.casRegister(), history) || fits(Models.mutex(), history)) {
      return List.of(Kind.LINEARIZABLE);
    }
    throw Wording.wrongKind(history, "mqlab check", "queues, sets, registers and mutexes");
  }

  private Model<?> modelFor(History history) {
    if (model != null) {
      return model(model);
    } else if (fits(Models.casRegister(), history)) {
      return Models.casRegister();
    } else if (fits(Models.fifoQueue(), history)) {
      throw new WrongCheckerException("give --model fifo-queue or --model unordered-queue");
    }
    return fits(Models.mutex(), history) ? Models.mutex() : Models.casRegister();
  }

  private static boolean fits(Model<?> model, History history) {
    return model.functions().containsAll(history.clientFunctions());
  }

  /** An option that no checker reads would let the user believe that more was checked than was. */
  private void refuseIdleOptions(List<Kind> kinds) {
    // Jepsen's queue checker is given this model, and it is the only one that it can use.
    boolean queuesOwn =
        model != null && kinds.contains(Kind.QUEUE) && model(model).equals(Models.unorderedQueue());
    require(
        model != null && !queuesOwn,
        "--model",
        kinds,
        Kind.LINEARIZABLE,
        Kind.LINEARIZABLE_REGISTER);
    require(guarantee != null, "--guarantee", kinds, Kind.TOTAL_QUEUE, Kind.LOG, Kind.SET);
    require(freshReads, "--fresh-reads", kinds, Kind.SET_FULL);
  }

  private static void require(boolean given, String option, List<Kind> kinds, Kind... readers) {
    if (given && Collections.disjoint(kinds, List.of(readers))) {
      List<String> names = List.of(readers).stream().map(Names::of).toList();
      throw new BadInputException(
          option + " has no effect without --checker " + String.join(" or ", names) + ".");
    }
  }

  private List<Kind> named() {
    return checkers.stream().map(name -> Names.parse(Kind.class, "checker", name)).toList();
  }

  private Algorithm algorithm() {
    return Names.parse(Algorithm.class, "algorithm", algorithm);
  }

  private static Model<?> model(String typed) {
    List<String> names = Models.all().stream().map(Object::toString).toList();
    int index = names.indexOf(Names.normalize(typed));
    if (index < 0) {
      throw Names.unknown("model", typed, names);
    }
    return Models.all().get(index);
  }
}
