package io.mqlab.engine.record;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.Load;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * One of the processes that share a run. The run's producers, and then each group's consumers, are
 * dealt out among them in turn.
 *
 * @param index from 0
 */
public record Shard(int index, int count) {
  public static final int MOST = 64;

  /** That of a run with no workers. */
  public static final Shard ONLY = new Shard(0, 1);

  private static final Pattern FORM = Pattern.compile("(\\d{1,9})\\s*/\\s*(\\d{1,9})");

  public static Shard parse(String text) {
    Matcher form = FORM.matcher(text.strip());
    refuseIf(!form.matches(), "'" + text + "' must be I/N, such as 0/3.");
    int index = Integer.parseInt(form.group(1));
    int count = checkCount(Integer.parseInt(form.group(2)));
    if (index >= count) {
      throw new BadInputException(
          "shards are numbered from 0, so the last of %s is %s."
              .formatted(count, new Shard(count - 1, count)));
    }
    return new Shard(index, count);
  }

  public static int checkCount(int count) {
    refuseIf(count < 1 || count > MOST, "a run has from 1 to " + MOST + " shards.");
    return count;
  }

  /** Whether it makes the topics, sets the run's clock, and is the last to leave. */
  public boolean leads() {
    return index == 0;
  }

  /** The numbers of its producers, of so many in the run. */
  public List<Integer> producers(int all) {
    return dealt(0, all);
  }

  /** The numbers, within that group, of its consumers. */
  public List<Integer> members(Load load, int group) {
    return dealt(load.producers() + group * load.consumers(), load.consumers());
  }

  /** How many consumers it has, given the run's producers and those of all its groups. */
  public int consumers(int producers, int all) {
    return dealt(producers, all).size();
  }

  private List<Integer> dealt(int before, int clients) {
    return IntStream.range(0, clients)
        .filter(it -> (before + it) % count == index)
        .boxed()
        .toList();
  }

  @Override
  public String toString() {
    return index + "/" + count;
  }
}
