package io.mqlab.engine.workload.operation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.broker.OperationSession;
import io.mqlab.api.workload.Client;
import io.mqlab.api.workload.Completion;
import io.mqlab.api.workload.Generator;
import io.mqlab.api.workload.Operation;
import io.mqlab.api.workload.Workload;
import io.mqlab.check.History;
import io.mqlab.engine.RunClock;
import io.mqlab.engine.ThreadSet;
import io.mqlab.engine.record.WorkloadLine;
import io.mqlab.engine.record.measure.SendMeter;
import io.mqlab.engine.workload.LoadSchedule;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OperationWorkersTest {
  private static final Duration LONG = Duration.ofSeconds(20);

  @TempDir private Path folder;
  private final AtomicInteger opened = new AtomicInteger();
  private final ThreadSet.Failure failure = new ThreadSet.Failure();
  private final SendMeter meter = new SendMeter();
  private Generator generator = Workload.SET.generator().apply(1);

  @Test
  void afterAnErrorThatIsThrownTheWorkerGoesOnAsANewProcessWithANewClient() {
    AtomicInteger calls = new AtomicInteger();
    History history =
        run(
            3,
            LONG,
            () ->
                operation -> {
                  if (calls.incrementAndGet() == 2) {
                    throw new IOException("password hunter2 refused");
                  }
                  return Completion.ok();
                },
            workers -> {});

    assertThat(ends(history)).containsExactly("0 ok", "0 info", "1 ok");
    assertThat(history.extra(4, "error")).isEqualTo("IOException: password [hidden] refused");
    assertThat(opened).hasValue(2);
  }

  @Test
  void anOperationFailsIfNoClientCouldBeOpenedForIt() {
    History history =
        run(
            2,
            LONG,
            () -> {
              throw new IOException("refused");
            },
            workers -> {});

    assertThat(ends(history)).containsExactly("0 fail", "0 fail");
  }

  @Test
  void aClientThatIgnoresItsInterruptionIsLeftBehindAndItsLateAnswerIsNotRecorded() {
    CompletableFuture<Completion> late = new CompletableFuture<>();
    History history =
        run(
            2,
            Duration.ofSeconds(1),
            () ->
                opened.get() == 1
                    ? operation -> late.join()
                    : operation -> {
                      late.complete(Completion.ok());
                      return Completion.fail();
                    },
            workers -> {});

    assertThat(ends(history)).containsExactly("0 info", "1 fail");
  }

  @Test
  void aKilledClientsOperationIsInDoubtAndTheClientIsClosed() {
    CountDownLatch begun = new CountDownLatch(1);
    AtomicBoolean closed = new AtomicBoolean();
    Client stuck =
        new Client() {
          @Override
          public Completion invoke(Operation operation) throws InterruptedException {
            begun.countDown();
            new CountDownLatch(1).await();
            return Completion.ok();
          }

          @Override
          public void close() {
            closed.set(true);
          }
        };

    History history =
        run(
            1,
            LONG,
            () -> stuck,
            workers -> {
              Clock.SYSTEM.after(LONG).await(() -> begun.getCount() == 0);
              assertThat(workers.writers().kill(0)).isTrue();
              assertThat(workers.writers().atWork()).isEmpty();
            });

    assertThat(ends(history)).containsExactly("0 info");
    assertThat(Clock.SYSTEM.after(LONG).await(closed::get)).isTrue();
  }

  @Test
  void aFinalOperationIsMarkedAndTriedAgainUntilItsTimeIsUp() {
    AtomicInteger tries = new AtomicInteger();
    Client flaky =
        operation ->
            operation.last() && tries.incrementAndGet() == 2
                ? Completion.ok(List.of())
                : Completion.fail("no leader");

    History history =
        run(
            0,
            LONG,
            () -> flaky,
            workers -> {
              Clock.SYSTEM.after(LONG).await(workers::done);
              assertThat(workers.finish(() -> Clock.SYSTEM.after(LONG), () -> false)).isEmpty();
              assertThat(workers.finish(() -> Clock.SYSTEM.after(LONG), () -> tries.get() > 3))
                  .hasValueSatisfying(why -> assertThat(why).startsWith("The final read did not"));
            });

    assertThat(ends(history)).startsWith("0 fail", "0 ok", "0 fail");
  }

  @Test
  void aKilledWorkerKeepsItsUnpacedTurnsUntilItIsRevived() {
    CompletableFuture<Completion> never = new CompletableFuture<>();
    History history =
        run(
            3,
            LONG,
            () -> opened.get() == 1 ? operation -> never.get() : operation -> Completion.ok(),
            workers -> {
              Clock.SYSTEM.after(LONG).await(() -> opened.get() == 1);
              assertThat(workers.writers().kill(0)).isTrue();
              assertThat(Clock.SYSTEM.after(Duration.ofMillis(300)).await(workers::done)).isFalse();
              workers.writers().replace(0);
              Clock.SYSTEM.after(LONG).await(workers::done);
              assertThat(workers.writers().atWork()).as("with no turns left").isEmpty();
            });

    assertThat(ends(history)).containsExactly("0 info", "1 ok", "1 ok");
  }

  @Test
  void onlyWhatDidWorkIsMeasured() {
    Iterator<Completion> answers =
        List.of(Completion.ok(List.of()), Completion.fail(), Completion.ok(List.of(1))).iterator();
    generator = (worker, random) -> new Operation("poll", null);

    run(3, LONG, () -> operation -> answers.next(), workers -> {});

    assertThat(meter.ended()).isEqualTo(1);
  }

  @Test
  void aFatalErrorLeavesAHistoryThatCanBeRead() {
    Client broken =
        operation -> {
          throw new CannotRunException("no such table.");
        };
    try (OperationLog log =
        new OperationLog(
            folder.resolve("history.edn"),
            new WorkloadLine("test", "set"),
            new RunClock(Clock.SYSTEM),
            text -> text)) {
      OperationWorker worker = new OperationWorker(0, 1, new Opener(() -> broken, opened), log);
      for (long element = 0; element < 2; element++) {
        Operation add = new Operation("add", element);
        assertThatThrownBy(() -> worker.perform(add, () -> false)).hasMessage("no such table.");
      }

      assertThat(ends(readBack())).containsExactly("0 info", "1 info");
    }
  }

  private History run(
      int operations,
      Duration longest,
      Callable<Client> clients,
      Consumer<OperationWorkers> meanwhile) {
    RunClock clock = new RunClock(Clock.SYSTEM);
    try (OperationLog log =
            new OperationLog(
                folder.resolve("history.edn"),
                new WorkloadLine("test", "set"),
                clock,
                text -> text.replace("hunter2", "[hidden]"));
        OperationWorkers workers =
            new OperationWorkers(
                1, new Opener(clients, opened), generator, log, longest, failure, clock)) {
      workers.start(LoadSchedule.asFastAsPossible(operations, clock), 1, worker -> meter);
      meanwhile.accept(workers);
      assertThat(clock.after(LONG).await(workers::done)).isTrue();
      assertThat(failure.get()).isEmpty();
      return readBack();
    }
  }

  private History readBack() {
    return assertDoesNotThrow(() -> History.read(folder.resolve("history.edn")));
  }

  private static List<String> ends(History history) {
    return IntStream.range(0, history.size())
        .filter(at -> history.isClient(at) && !history.isInvocation(at))
        .mapToObj(at -> history.process(at) + " " + history.type(at))
        .toList();
  }

  private record Opener(Callable<Client> clients, AtomicInteger opened)
      implements OperationSession {
    @Override
    public Client open(int worker) throws Exception {
      opened.incrementAndGet();
      return clients.call();
    }

    @Override
    public int brokers() {
      return 1;
    }

    @Override
    public String client() {
      return "test";
    }

    @Override
    public Map<String, String> settings() {
      return Map.of();
    }

    @Override
    public <T> Optional<T> ability(Class<T> type) {
      return Optional.empty();
    }

    @Override
    public void close() {}
  }
}
