package io.mqlab.study.clean;

import io.mqlab.ability.clean.Cleaner;
import io.mqlab.ability.clean.Cleaner.Item;
import io.mqlab.ability.clean.Heartbeat;
import io.mqlab.ability.clean.HeartbeatValue;
import io.mqlab.ability.clean.RunNames;
import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Removes the things of the runs that are shown to have ended, and says why it leaves the others.
 *
 * @param named runs that the user says have ended. If there are any, no other is touched
 * @param out gets the lines of the account
 */
public record Cleanup(
    Cleaner cluster, Set<String> named, boolean dryRun, Clock clock, Consumer<String> out) {
  /** Long enough for two heartbeats. */
  private static final Duration WATCH = Heartbeat.INTERVAL.multipliedBy(2).plusSeconds(1);

  /** From afar, a run that is paused or cut off looks the same as one that was killed. */
  private static final Duration LONGEST_SILENCE = Duration.ofHours(1);

  private record Judgement(boolean ended, String why) {}

  /** Returns whether all went that was to go. */
  public boolean perform() {
    Map<String, List<Item>> before = survey();
    Deadline settled = clock.after(cluster.settlingTime());
    Set<String> missing = new TreeSet<>(named);
    missing.removeAll(before.keySet());
    if (!missing.isEmpty()) {
      throw new BadInputException("--run: the cluster has nothing of " + Words.list(missing) + ".");
    }
    Map<String, List<Item>> runs = before;
    if (!before.isEmpty()) {
      clock.after(WATCH).sleep();
      runs = survey();
    }
    if (runs.isEmpty()) {
      out.accept("Found nothing of any run, as far as this user may see.");
    }
    Map<String, Judgement> judgements = judge(before, runs);
    boolean complete = true;
    for (Map.Entry<String, List<Item>> run : runs.entrySet()) {
      if (named.isEmpty() || named.contains(run.getKey())) {
        Judgement judgement = Objects.requireNonNull(judgements.get(run.getKey()));
        out.accept(run.getKey() + ": " + judgement.why() + ".");
        if (judgement.ended() && !dryRun) {
          settled.sleep();
          complete &= remove(run.getValue());
        } else {
          String fate = judgement.ended() ? "  would remove " : "  left ";
          run.getValue().forEach(item -> out.accept(fate + item));
          complete &= judgement.ended() || named.isEmpty();
        }
      }
    }
    return complete;
  }

  private Map<String, List<Item>> survey() {
    return cluster.list().stream()
        .collect(Collectors.groupingBy(Item::run, TreeMap::new, Collectors.toList()));
  }

  private Map<String, Judgement> judge(
      Map<String, List<Item>> before, Map<String, List<Item>> runs) {
    Map<String, Judgement> judgements = new TreeMap<>();
    Map<String, List<HeartbeatValue>> mayLive = new TreeMap<>();
    runs.forEach(
        (run, items) -> {
          Judgement judgement = judge(run, before.getOrDefault(run, List.of()), items);
          judgements.put(run, judgement);
          if (!judgement.ended()) {
            mayLive.put(run, heartbeats(items));
          }
        });
    mayLive.forEach(
        (borrower, heartbeats) ->
            runs.forEach(
                (run, items) -> {
                  if (!mayLive.containsKey(run) && borrowsAny(heartbeats, items)) {
                    judgements.put(run, keep("it has ended, but " + borrower + " uses its topic"));
                  }
                }));
    return judgements;
  }

  private Judgement judge(String run, List<Item> before, List<Item> now) {
    if (!traces(before).equals(traces(now))) {
      return keep("it is running");
    }
    List<HeartbeatValue> heartbeats = heartbeats(now);
    Optional<HeartbeatValue> here =
        heartbeats.stream().filter(HeartbeatValue::processIsHere).findAny();
    if (here.isPresent()) {
      return keep("its process, " + here.get().pid() + ", is still there, and may be paused");
    }
    Optional<Instant> lastFromAfar =
        heartbeats.stream()
            .filter(it -> !it.fromHere())
            .map(HeartbeatValue::at)
            .max(Comparator.naturalOrder());
    if (!heartbeats.isEmpty() && lastFromAfar.isEmpty()) {
      return new Judgement(true, "it ran on this machine, and its process is gone");
    }
    if (now.stream().anyMatch(Item::inUse)) {
      return keep("it has consumers. A broker may count those of a killed run for a minute or two");
    }
    if (named.contains(run)) {
      return new Judgement(true, "you say that it has ended, and it shows no sign of life");
    }
    String remedy = ". If you know that it has ended, give --run " + run;
    if (lastFromAfar.isEmpty()) {
      return keep(
          "it has no heartbeat, so it may be just starting, or be an older mqlab's, or not mqlab's"
              + " at all"
              + remedy);
    }
    Duration silence = Duration.between(lastFromAfar.get(), Instant.now());
    String silent =
        "it ran elsewhere, and has been silent for "
            + (silence.toMinutes() < 1
                ? "less than a minute"
                : Words.count(silence.toMinutes(), "minute"));
    return silence.compareTo(LONGEST_SILENCE) >= 0
        ? new Judgement(true, silent)
        : keep(silent + ". For an hour, it may be only paused or cut off" + remedy);
  }

  /** Heartbeats go last, and only if the rest has gone, so that the next attempt has them. */
  private boolean remove(List<Item> items) {
    List<Item> heartbeats = new ArrayList<>();
    boolean complete = true;
    for (Item item : items) {
      if (RunNames.runOf(item.name(), RunNames.HEARTBEAT).isPresent()) {
        heartbeats.add(item);
      } else {
        complete &= remove(item);
      }
    }
    if (!complete) {
      heartbeats.forEach(item -> out.accept("  left " + item));
    }
    return complete && heartbeats.stream().allMatch(this::remove);
  }

  private boolean remove(Item item) {
    try {
      cluster.remove(item);
      out.accept("  removed " + item);
      return true;
    } catch (CannotRunException e) {
      out.accept("  could not remove " + item + ": " + e.getMessage());
      return false;
    }
  }

  private static Judgement keep(String why) {
    return new Judgement(false, why);
  }

  /** What only a live run changes. The broker itself drops a killed run's consumers. */
  private static Map<String, Set<String>> traces(List<Item> items) {
    return items.stream()
        .collect(Collectors.toMap(Item::toString, it -> Set.copyOf(it.heartbeats())));
  }

  private static List<HeartbeatValue> heartbeats(List<Item> items) {
    return items.stream()
        .flatMap(item -> item.heartbeats().stream())
        .flatMap(text -> HeartbeatValue.parse(text).stream())
        .toList();
  }

  private static boolean borrowsAny(List<HeartbeatValue> heartbeats, List<Item> items) {
    return heartbeats.stream()
        .anyMatch(value -> items.stream().anyMatch(it -> value.borrows(it.name())));
  }
}
