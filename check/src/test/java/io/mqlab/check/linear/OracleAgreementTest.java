package io.mqlab.check.linear;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.mqlab.check.Algorithm;
import io.mqlab.check.History;
import io.mqlab.check.Model;
import io.mqlab.check.Models;
import io.mqlab.check.Op;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds every method to brute force. {@code -Dhistories=N} runs N for each model. */
class OracleAgreementTest {
  private static final int HISTORIES = Integer.getInteger("histories", 5_000);

  /** So narrow and short that small histories go back, widen and refute locally. */
  private static final WindowSearch.Tuning TINY = new WindowSearch.Tuning(1, 1);

  static List<Model<?>> models() {
    return Models.all();
  }

  @ParameterizedTest
  @MethodSource("models")
  void everyMethodAgreesWithBruteForceOnSmallHistories(Model<?> model) {
    Set<String> outcomes = new TreeSet<>();
    for (int seed = 0; seed < HISTORIES; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      var shape =
          new Simulation.Shape(
              model.toString(),
              3 + random.nextInt(model instanceof QueueModel.Fifo ? 9 : 12),
              1 + random.nextInt(6),
              random.nextInt(4),
              0.15 * random.nextInt(4),
              0.3 * random.nextInt(3));
      List<Op> ops = Simulation.run(shape, random);
      if (random.nextInt(3) == 0) {
        jostle(ops, random);
      }
      outcomes.add(compareWithOracle(model, ops, seed));
    }
    assertThat(outcomes).containsAll(pathsOf(model));
  }

  @Test
  void everyMethodAgreesWithBruteForceOnPuzzles() {
    Set<String> outcomes = new TreeSet<>();
    for (int seed = 0; seed < 2 * HISTORIES; seed++) {
      List<Op> ops = Puzzles.any(new SplittableRandom(seed));
      outcomes.add(compareWithOracle(Models.casRegister(), ops, seed));
    }
    assertThat(outcomes).containsAll(pathsOf(Models.casRegister()));
  }

  /** Returns the method that auto chose, and the verdict. */
  private static String compareWithOracle(Model<?> model, List<Op> ops, int seed) {
    boolean expected = Oracle.isLinearizable(model.toString(), ops);
    ObjectCalls calls = ObjectCalls.of(History.of(ops));
    Map<String, Supplier<Violation>> methods = searches(model, calls);
    for (Algorithm algorithm : Algorithm.values()) {
      if (algorithm != Algorithm.COMPETITION || seed % 50 == 0) {
        methods.put(
            algorithm.toString(),
            () -> new MethodChoice(model, algorithm).decide(calls).violation());
      }
    }
    agree(methods, expected, seed, ops);
    if (expected && model instanceof RegisterModel register) {
      assertNoLocalRefutation(calls, register, seed);
    }
    return new MethodChoice(model, Algorithm.AUTO).decide(calls).method()
        + (expected ? " pass" : " fail");
  }

  /** Too long for brute force, so the plain exhaustive search stands in for it. */
  @ParameterizedTest
  @MethodSource("models")
  void theWindowSearchAgreesWithLinearOnLongerHistories(Model<?> model) {
    int failures = 0;
    for (int seed = 0; seed < HISTORIES / 40; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      int length = model instanceof QueueModel<?> ? 20 : 90;
      var shape =
          new Simulation.Shape(
              model.toString(), length, 2 + random.nextInt(5), random.nextInt(5), 0.06, 0.06);
      List<Op> ops = Simulation.run(shape, random);
      ObjectCalls calls = ObjectCalls.of(History.of(ops));
      boolean expected =
          new MethodChoice(model, Algorithm.LINEAR).decide(calls).violation() == null;
      Map<String, Supplier<Violation>> methods = searches(model, calls);
      methods.put("auto", () -> new MethodChoice(model, Algorithm.AUTO).decide(calls).violation());
      agree(methods, expected, seed, ops);
      failures += expected ? 0 : 1;
    }
    assertThat(failures).isBetween(HISTORIES / 1000, HISTORIES / 44);
  }

  /** A search that forgets the past must get through a linearizable history from any point. */
  private static void assertNoLocalRefutation(ObjectCalls calls, RegisterModel model, int seed) {
    Frontier exact = Frontier.atStart(new RegisterSpace(new RegisterCalls(calls, model)), calls);
    for (; !exact.window().isFinished(); exact.advance(Frontier.UNLIMITED)) {
      Frontier forgetful = exact.withAnyPast();
      while (!forgetful.window().isFinished()) {
        if (!forgetful.advance(Frontier.UNLIMITED)) {
          fail("seed %d is refuted from step %d", seed, exact.window().step());
        }
      }
    }
  }

  private static List<String> pathsOf(Model<?> model) {
    List<String> paths = new ArrayList<>(List.of("window-search pass", "window-search fail"));
    if (model instanceof QueueModel<?>) {
      paths.addAll(List.of("queue-rules pass", "queue-rules fail"));
    } else if (model != RegisterModel.MUTEX) {
      paths.addAll(List.of("unique-values pass", "unique-values fail", "stale-value fail"));
    }
    return paths;
  }

  /** The searches on their own, where the direct methods cannot answer for them. */
  private static Map<String, Supplier<Violation>> searches(Model<?> model, ObjectCalls calls) {
    Supplier<SearchSpace> special =
        () ->
            model instanceof RegisterModel register
                ? new RegisterSpace(new RegisterCalls(calls, register))
                : new QueueSpace(new QueueCalls(calls), model instanceof QueueModel.Fifo);
    Map<String, Supplier<Violation>> methods = new LinkedHashMap<>();
    methods.put("exhaustive", () -> WindowSearch.exhaustively(calls, special.get()));
    methods.put("narrow", () -> new WindowSearch(calls, special.get(), TINY).find());
    methods.put(
        "narrow, any model",
        () -> new WindowSearch(calls, new ModelSpace<>(calls, model), TINY).find());
    return methods;
  }

  private static void agree(
      Map<String, Supplier<Violation>> methods, boolean expected, int seed, List<Op> ops) {
    methods.forEach(
        (name, method) -> {
          Violation violation = method.get();
          if ((violation == null) != expected) {
            fail(
                "%s gave %s for seed %d:%n%s",
                name,
                violation,
                seed,
                ops.stream().map(Op::toString).collect(Collectors.joining("\n")));
          }
        });
  }

  /** Moves lines past those of other processes, which makes violations of timing alone. */
  private static void jostle(List<Op> ops, SplittableRandom random) {
    for (int moves = 0; moves < 3; moves++) {
      int from = random.nextInt(ops.size());
      int direction = random.nextBoolean() ? 1 : -1;
      for (int to = from + direction; to >= 0 && to < ops.size(); to += direction) {
        if (ops.get(to).process().equals(ops.get(to - direction).process())
            || random.nextInt(8) == 0) {
          break;
        }
        ops.set(to, ops.set(to - direction, ops.get(to)));
      }
    }
  }
}
