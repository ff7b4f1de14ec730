package io.mqlab.check.set;

import static io.mqlab.check.Wording.count;

import io.mqlab.check.Anomaly;
import io.mqlab.check.CheckResult;
import io.mqlab.check.Guarantee;
import io.mqlab.check.History;
import io.mqlab.check.ResultBuilder;
import io.mqlab.check.ValueIds;
import io.mqlab.check.Wording;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Compares the adds with the last read. With no guarantee, it judges as Jepsen's checker does. */
public final class SetChecker {
  private final SetOps ops;
  private final History history;
  private final int read;
  private final @Nullable Guarantee guarantee;
  private final ValueIds elements = new ValueIds();
  private final Anomaly lost = new Anomaly("lost", elements);
  private final Anomaly unexpected = new Anomaly("unexpected", elements);
  private final Anomaly duplicated = new Anomaly("duplicated", elements);
  private final Anomaly recovered = new Anomaly("recovered", elements);
  private final Anomaly failedDelivered = new Anomaly("failedDelivered", elements);
  private final Anomaly premature = new Anomaly("premature", elements);
  private long acknowledged;
  private long ok;

  public static CheckResult check(History history, @Nullable Guarantee guarantee) {
    SetChecker checker = new SetChecker(history, guarantee);
    return checker.read == History.NONE
        ? CheckResult.unknown("The set was never read.")
        : checker.result();
  }

  private SetChecker(History history, @Nullable Guarantee guarantee) {
    this.history = history;
    this.guarantee = guarantee;
    this.ops = new SetOps(history, "set", elements);
    this.read = ops.reads.intStream().max().orElse(History.NONE);
  }

  private void compare() {
    IntArrayList seen = new IntArrayList();
    ops.contents(read).forEach(element -> seen.add(elements.of(element)));
    int[] copies = new int[elements.size()];
    seen.forEach((int element) -> copies[element]++);
    for (int element = 0; element < copies.length; element++) {
      tally(element, copies[element]);
    }
  }

  private void tally(int element, int copies) {
    if (element >= ops.addedCount()) {
      unexpected.add(element, 1, read);
      return;
    }
    int add = ops.firstAdd.getInt(element);
    int ack = ops.acknowledgement.getInt(element);
    acknowledged += ack == History.NONE ? 0 : 1;
    if (copies == 0) {
      lost.add(element, ack == History.NONE ? 0 : 1, ack);
      return;
    }
    ok++;
    recovered.add(element, ack == History.NONE ? 1 : 0, add);
    duplicated.add(element, copies - 1, add);
    failedDelivered.add(element, ops.possible.get(element) ? 0 : 1, add);
    premature.add(element, add > read ? 1 : 0, add);
  }

  private CheckResult result() {
    compare();
    ResultBuilder builder = new ResultBuilder();
    String lastRead = "the last read, " + Wording.when(history, read) + ",";
    int ack = lost.firstPosition();
    if (lost.found() && history.isCutOff()) {
      builder.doubt(lastRead + " lacks acknowledged elements, but the cut may hide a later one");
    } else if (lost.found()) {
      builder.fail(
          "%s lacks %s. The first is %s, which was acknowledged %s"
              .formatted(
                  lastRead,
                  count(lost.count(), "acknowledged element"),
                  lost.first(),
                  Wording.when(history, ack)),
          ack,
          read);
      if (ack > history.partner(read)) {
        builder.note("that is after the read began: set-full allows for this, and set does not");
      }
    }
    blame(builder, unexpected, lastRead, "element", " that nobody added");
    if (guarantee != null) {
      blame(builder, failedDelivered, lastRead, "element", " whose add had certainly failed");
      blame(builder, premature, lastRead, "element", " whose add began only later");
      if (guarantee.forbidsDuplicates()) {
        blame(builder, duplicated, lastRead, "duplicate", "");
      }
    }
    if (acknowledged == 0) {
      builder.doubt("no add was acknowledged, so the history cannot show that nothing is lost");
    } else if (builder.passing()) {
      builder.note(lastRead + " has every acknowledged element (" + acknowledged + ")");
    }
    return builder.result(details());
  }

  private void blame(
      ResultBuilder builder, Anomaly anomaly, String lastRead, String noun, String why) {
    if (anomaly.found()) {
      builder.fail(
          "%s has %s%s, such as %s"
              .formatted(lastRead, count(anomaly.count(), noun), why, anomaly.first()),
          read,
          anomaly.firstPosition());
    }
  }

  private Map<String, Object> details() {
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("attemptCount", (long) ops.addedCount());
    details.put("acknowledgedCount", acknowledged);
    details.put("okCount", ok);
    List.of(lost, unexpected, duplicated, recovered).forEach(a -> a.report(details));
    if (guarantee != null) {
      List.of(failedDelivered, premature).forEach(a -> a.report(details));
      details.put("guarantee", guarantee.toString());
    }
    return details;
  }
}
