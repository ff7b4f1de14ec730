package io.mqlab.store.run;

import com.fasterxml.jackson.databind.deser.std.StdDelegatingDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.StdDelegatingSerializer;
import com.fasterxml.jackson.databind.util.StdConverter;
import io.mqlab.check.CheckResult;
import io.mqlab.check.Verdict;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** A check's result in JSON: its verdict, its explanation and its details, side by side. */
final class CheckJson {
  static final SimpleModule MODULE =
      new SimpleModule()
          .addSerializer(CheckResult.class, new StdDelegatingSerializer(new Writer()))
          .addDeserializer(CheckResult.class, new StdDelegatingDeserializer<>(new Reader()));

  private CheckJson() {}

  private static final class Writer extends StdConverter<CheckResult, Map<String, Object>> {
    @Override
    public Map<String, Object> convert(CheckResult check) {
      Map<String, Object> entries = new LinkedHashMap<>();
      entries.put("verdict", check.verdict());
      entries.put("explanation", check.explanation());
      // A plug-in's detail of the same name must not replace the verdict.
      check.details().forEach(entries::putIfAbsent);
      return entries;
    }
  }

  /** A verdict that is missing or strange is unknown. */
  private static final class Reader extends StdConverter<Map<String, Object>, CheckResult> {
    @Override
    public CheckResult convert(Map<String, Object> details) {
      Object said = details.remove("verdict");
      Object explanation = details.remove("explanation");
      Verdict verdict =
          Stream.of(Verdict.values())
              .filter(it -> it.toString().equals(said))
              .findAny()
              .orElse(Verdict.UNKNOWN);
      return new CheckResult(verdict, Objects.toString(explanation, ""), details);
    }
  }
}
