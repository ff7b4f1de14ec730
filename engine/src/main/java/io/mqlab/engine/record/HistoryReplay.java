package io.mqlab.engine.record;

import io.mqlab.api.broker.SendError;
import io.mqlab.check.History;
import io.mqlab.check.Op;
import io.mqlab.check.log.LogOps;
import io.mqlab.check.queue.QueueOps;
import io.mqlab.engine.record.ledger.Ledger;
import io.mqlab.engine.record.ledger.LedgerState;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Enters a history that {@link HistoryRecorder} wrote in a ledger, so that one account serves both.
 */
record HistoryReplay(History history, int producers, Ledger ledger) {
  private static final Recorder.Reader GROUP = new Recorder.Reader(0, 0);
  private static final SendError REFUSED = new SendError(SendError.Kind.REFUSED, "", "");

  LedgerState replay() {
    for (int at = 0; at < history.size(); at++) {
      boolean ok = history.type(at) == Op.Type.OK;
      if (history.value(at) instanceof Number value && history.isClient(at)) {
        message(at, value.longValue());
      } else if (ok && history.value(at) instanceof List<?> values) {
        Iterator<Recorder.Place> places = placesInLog(at);
        for (Object each : values) {
          long value = ((Number) each).longValue();
          if (history.f(at).equals(LogOps.READ_REMOVED)) {
            ledger.removed(0, (int) (value % producers), value / producers);
          } else {
            ledger.inLog((int) (value % producers), value / producers, places.next());
          }
        }
      }
    }
    return ledger.state();
  }

  private void message(int at, long value) {
    int producer = (int) (value % producers);
    long sequence = value / producers;
    Function<String, @Nullable Object> fields = key -> history.extra(at, key);
    Recorder.Place place = place(fields, fields.apply(LogOps.OFFSET));
    if (history.f(at).equals(QueueOps.ENQUEUE)) {
      switch (history.type(at)) {
        case INVOKE -> ledger.attempted(producer, sequence);
        case OK ->
            ledger.acknowledged(
                producer, sequence, 1, place, (String) fields.apply("node"), history.timeNanos(at));
        case FAIL -> ledger.unacknowledged(producer, sequence, 1, REFUSED);
        case INFO -> {}
      }
    } else if (value == HistoryRecorder.CORRUPTED) {
      ledger.corrupted(GROUP);
    } else {
      ledger.delivered(GROUP, value < 0 ? -1 : producer, sequence, place);
    }
  }

  private Iterator<Recorder.Place> placesInLog(int at) {
    List<Recorder.Place> places = new ArrayList<>();
    if (history.extra(at, LogOps.PARTITIONS) instanceof List<?> partitions) {
      for (Object each : partitions) {
        if (each instanceof Map<?, ?> it && it.get(LogOps.OFFSETS) instanceof List<?> offsets) {
          offsets.forEach(offset -> places.add(place(it::get, offset)));
        }
      }
    }
    return places.iterator();
  }

  private static Recorder.Place place(
      Function<String, @Nullable Object> fields, @Nullable Object offset) {
    return new Recorder.Place(
        (int) number(fields.apply(LogOps.TOPIC)),
        (int) number(fields.apply(LogOps.PARTITION)),
        number(offset));
  }

  private static long number(@Nullable Object field) {
    return field instanceof Number number ? number.longValue() : -1;
  }
}
