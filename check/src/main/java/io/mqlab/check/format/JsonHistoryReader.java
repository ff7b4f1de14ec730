package io.mqlab.check.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.mqlab.check.HistoryBuilder;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a JSON array of operations, or JSON Lines. The keys are those of the EDN form. */
final class JsonHistoryReader {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(EdnParser.MAX_DEPTH + 2)
                  .maxNumberLength(EdnScanner.MAX_TOKEN_BYTES)
                  .maxStringLength(EdnScanner.MAX_STRING_BYTES)
                  .build())
          .build();

  /** Tells a cut, where the parser asked for more and got none, from a mistake. */
  private static final class Source extends FilterInputStream {
    boolean exhausted;

    Source(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count = in.read(bytes, offset, length);
      exhausted |= count < 0;
      return count;
    }
  }

  private final Source source;
  private final JsonParser in;
  private final HistoryBuilder history;
  private final OpFields fields;
  private final LimitedInput limits;
  private boolean insideOperation;
  private int opLine = 1;
  private int lineOfLastKey = 1;

  JsonHistoryReader(LimitedInput stream, HistoryBuilder history) throws IOException {
    this.source = new Source(stream);
    this.in = JSON.createParser(source);
    this.history = history;
    this.fields = new OpFields(history, stream);
    this.limits = stream;
  }

  void read() throws IOException {
    try {
      readAll();
    } catch (JsonProcessingException e) {
      if (!source.exhausted) {
        String cause =
            e.getOriginalMessage()
                .replaceAll("\\s*\\([^(]*\\[Source.*|, from `.*`|: enable `.*", "");
        throw history.malformed(
            in.currentLocation().getLineNr(), Values.brief(new Values.Literal(cause), 200));
      } else if (insideOperation && lineOfLastKey > opLine) {
        throw history.malformed(opLine, "the operation that begins here is never closed");
      }
      history.cutOffAt(opLine);
    }
  }

  private void readAll() throws IOException {
    boolean array = in.nextToken() == JsonToken.START_ARRAY;
    JsonToken token = array ? in.nextToken() : in.currentToken();
    for (; token != null && token != JsonToken.END_ARRAY; token = in.nextToken()) {
      opLine = in.currentTokenLocation().getLineNr();
      if (token != JsonToken.START_OBJECT) {
        throw history.malformed(opLine, "expected an object with type, process, f and value");
      }
      insideOperation = true;
      fields.begin(opLine);
      while (in.nextToken() == JsonToken.FIELD_NAME) {
        String key = in.currentName();
        lineOfLastKey = in.currentTokenLocation().getLineNr();
        in.nextToken();
        Object value = value();
        if (!source.exhausted) {
          fields.put(key, value);
        }
      }
      fields.end();
      insideOperation = false;
    }
    if (array && in.nextToken() != null) {
      throw history.malformed(
          in.currentLocation().getLineNr(), "there is more text after the history's last bracket");
    }
  }

  private @Nullable Object value() throws IOException {
    return switch (in.currentToken()) {
      case START_ARRAY -> {
        List<@Nullable Object> items = new ArrayList<>(2);
        while (in.nextToken() != JsonToken.END_ARRAY) {
          limits.countValue();
          items.add(value());
        }
        yield items;
      }
      case START_OBJECT -> {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        while (in.nextToken() == JsonToken.FIELD_NAME) {
          String key = in.currentName();
          in.nextToken();
          limits.countValue();
          map.put(key, value());
        }
        yield map;
      }
      case VALUE_NUMBER_INT -> Values.canonical(in.getNumberValue());
      case VALUE_NUMBER_FLOAT -> {
        // JSON has one type of number: 1.0 is 1.
        double number = in.getDoubleValue();
        boolean whole = number == Math.rint(number) && Math.abs(number) < 0x1p53;
        yield whole ? (Object) (long) number : (Object) number;
      }
      case VALUE_TRUE, VALUE_FALSE -> in.getBooleanValue();
      case VALUE_NULL -> null;
      default -> in.getText();
    };
  }
}
