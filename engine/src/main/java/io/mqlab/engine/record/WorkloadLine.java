package io.mqlab.engine.record;

import io.mqlab.check.History;
import io.mqlab.check.Keyword;
import io.mqlab.check.Op;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The first line of a workload's history, which says how it is to be judged. Operations alone would
 * not: {@code [key value]} looks like the value of a single register.
 */
public record WorkloadLine(String broker, String workload) {
  private static final String F = "workload";

  public Op toOp() {
    Map<Object, Object> value = new LinkedHashMap<>();
    value.put(new Keyword("target"), broker);
    value.put(new Keyword("name"), workload);
    return new Op(Op.Type.INFO, Op.NEMESIS, F, value, 0, Map.of());
  }

  public static Optional<WorkloadLine> of(History history) {
    return history.size() > 0
            && !history.isClient(0)
            && history.f(0).equals(F)
            && history.value(0) instanceof Map<?, ?> value
            && value.get("target") instanceof String broker
            && value.get("name") instanceof String workload
        ? Optional.of(new WorkloadLine(broker, workload))
        : Optional.empty();
  }
}
