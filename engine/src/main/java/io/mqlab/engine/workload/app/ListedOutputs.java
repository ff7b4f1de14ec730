package io.mqlab.engine.workload.app;

import io.mqlab.api.Clock;
import io.mqlab.engine.record.app.AppSeen;
import io.mqlab.lab.app.CommandOutput;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntLinkedOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Results that a command of the user's prints. Each listing takes the place of the one before. */
final class ListedOutputs extends Outputs {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(250);
  // The command is to take no more than about a quarter of a processor.
  private static final int PAUSE_PER_RUN = 3;
  private static final int LAST_TRIES = 3;
  private static final int MOST_SHRINKS = 1000;

  private final Instances instances;
  private final String command;
  private volatile Optional<String> trouble = Optional.empty();
  private volatile long longestRoundMs;
  private final List<Long> shrankAtNanos = new CopyOnWriteArrayList<>();
  private int oldest = Integer.MAX_VALUE;

  ListedOutputs(AppContext context, Instances instances, String command) {
    super(context);
    this.instances = instances;
    this.command = command;
  }

  AppSeen.Listings observe() {
    long zero = context.steadyClock().nanos() - context.clock().nanos();
    return new AppSeen.Listings(
        longestRoundMs, shrankAtNanos.stream().map(it -> (it - zero) / 1_000_000).toList());
  }

  @Override
  void poll() {
    Clock clock = context.steadyClock();
    long began = clock.millis();
    list(this::stopped).ifPresent(this::enter);
    long pauseMs = Math.max(SHORTEST_PAUSE.toMillis(), PAUSE_PER_RUN * (clock.millis() - began));
    clock.after(Duration.ofMillis(Math.min(pauseMs, 10_000))).await(this::stopped);
    longestRoundMs = Math.max(longestRoundMs, clock.millis() - began);
  }

  @Override
  Optional<String> trouble() {
    return trouble;
  }

  @Override
  Optional<String> recount() {
    Optional<IntArrayList> listed = list(context.supervisor()::outOfTime);
    for (int tries = 1; listed.isEmpty() && tries < LAST_TRIES; tries++) {
      context.supervisor().deadline(Duration.ofSeconds(1)).sleep();
      listed = list(context.supervisor()::outOfTime);
    }
    enter(listed.orElseGet(IntArrayList::new));
    return trouble;
  }

  /** The command may need the application, so a listing that has less by now is passed over. */
  @Override
  void addLast() {
    long before =
        IntStream.range(0, context.ledger().size())
            .filter(it -> context.ledger().outputs(it) != 0)
            .count();
    list(context.supervisor()::outOfTime)
        .filter(listed -> new IntOpenHashSet(listed).size() >= before)
        .ifPresent(this::enter);
  }

  private Optional<IntArrayList> list(BooleanSupplier giveUp) {
    CommandOutput output = instances.run(command, giveUp);
    if (output instanceof CommandOutput.Failed failed) {
      trouble = Optional.of("the command of --app-results " + failed.why());
      return Optional.empty();
    }
    trouble = Optional.empty();
    IntArrayList messages = new IntArrayList();
    ((CommandOutput.Printed) output)
        .text()
        .lines()
        .forEach(
            line -> {
              IntSet inLine = new IntLinkedOpenHashSet(1);
              context.ids().find(line, inLine::add);
              messages.addAll(inLine);
              countItem();
            });
    return Optional.of(messages);
  }

  private void enter(IntArrayList messages) {
    int oldestNow = messages.intStream().min().orElse(Integer.MAX_VALUE);
    if (oldestNow > oldest && shrankAtNanos.size() < MOST_SHRINKS) {
      shrankAtNanos.add(context.steadyClock().nanos());
    }
    oldest = oldestNow;
    // In one step, or another thread could see the ledger empty.
    synchronized (context.ledger()) {
      context.ledger().clearResults();
      messages.forEach((int message) -> found(message, 0, -1));
    }
  }
}
