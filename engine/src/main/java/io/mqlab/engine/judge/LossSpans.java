package io.mqlab.engine.judge;

import io.mqlab.result.run.LossSpan;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers missing messages into a bounded number of spans, by when they were acknowledged. */
final class LossSpans {
  private static final long NARROWEST_MS = 250;
  private static final long MOST_BINS = 1000;

  private record Key(LossSpan.Kind kind, long bin, @Nullable String node) {}

  private final long binMs;
  private final Map<Key, LossSpan> spans = new HashMap<>();

  LossSpans(long runMs) {
    this.binMs = Math.max(NARROWEST_MS, runMs / MOST_BINS);
  }

  void add(LossSpan.Kind kind, long acknowledgedMs, @Nullable String node) {
    Key key = new Key(kind, acknowledgedMs / binMs, node);
    LossSpan old =
        spans.getOrDefault(key, new LossSpan(kind, acknowledgedMs, acknowledgedMs, 0, node));
    long startMs = Math.min(old.startMs(), acknowledgedMs);
    long endMs = Math.max(old.endMs(), acknowledgedMs);
    spans.put(key, new LossSpan(kind, startMs, endMs, old.count() + 1, node));
  }

  List<LossSpan> inOrder() {
    return spans.values().stream().sorted(Comparator.comparingLong(LossSpan::startMs)).toList();
  }
}
