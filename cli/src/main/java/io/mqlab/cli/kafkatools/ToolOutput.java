package io.mqlab.cli.kafkatools;

import io.mqlab.api.Words;
import io.mqlab.engine.record.measure.IntervalCounts;
import io.mqlab.result.run.Percentiles;
import java.util.Locale;
import java.util.Map;

/** Standard output holds the lines of Kafka's tool alone; whatever mqlab adds is a note. */
interface ToolOutput {
  void line(String text);

  void note(String text);

  /** A line whose figures read the same in every locale. */
  default void format(String form, Object... figures) {
    line(String.format(Locale.ROOT, form, figures));
  }

  /** Notes the percentiles, if there are any, to so many decimal places of a millisecond. */
  default void latency(String what, IntervalCounts counts, int places) {
    Percentiles all = counts.percentiles();
    if (all != null) {
      String form = "%s, in ms: avg #, 50th #, 90th #, 99th #, 99.9th #, 99.99th #, max #";
      note(
          String.format(
              Locale.ROOT,
              form.replace("#", "%." + places + "f"),
              what,
              all.meanMs(),
              all.p50Ms(),
              all.p90Ms(),
              all.p99Ms(),
              all.p999Ms(),
              all.p9999Ms(),
              all.maxMs()));
    }
  }

  /** Notes that the tool ended short, and how. */
  default void endedShort(String how, long done, long wanted) {
    if (done < wanted) {
      note(how + " after " + Words.count(done) + " of " + Words.count(wanted, "record") + ".");
    }
  }

  /** Notes the records that a figure leaves out, if there are any. */
  default void leftOut(String figure, long records, String why) {
    if (records > 0) {
      note("the " + figure + " leaves out " + Words.count(records, "record") + " " + why + ".");
    }
  }

  /** The table of {@code --print-metrics}. */
  default void metrics(Map<String, Object> metrics) {
    String name = "%-" + metrics.keySet().stream().mapToInt(String::length).max().orElse(1) + "s";
    line("");
    format(name + "   Value", "Metric Name");
    metrics.forEach(
        (key, value) -> format(name + (value instanceof Double ? " : %.3f" : " : %s"), key, value));
  }
}
