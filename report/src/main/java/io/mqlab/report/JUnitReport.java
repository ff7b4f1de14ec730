package io.mqlab.report;

import io.mqlab.check.Verdict;
import io.mqlab.report.page.Pair;
import io.mqlab.result.Result;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/**
 * The contents of {@code junit.xml}. Unknown is an error, because CI shows a skipped test as green.
 *
 * @param checks the test cases after the first, which is the result's verdict
 */
public record JUnitReport(
    Result result, String name, String startedAt, long millis, List<CheckView> checks) {
  public String xml() {
    StringWriter text = new StringWriter();
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
      xml.writeStartDocument("UTF-8", "1.0");
      xml.writeCharacters("\n");
      writeSuite(xml);
      xml.close();
    } catch (XMLStreamException e) {
      throw new IllegalStateException("cannot write XML into memory", e);
    }
    return text + "\n";
  }

  private void writeSuite(XMLStreamWriter xml) throws XMLStreamException {
    List<CheckView> cases = new ArrayList<>(checks);
    cases.add(0, new CheckView("verdict", result.verdict(), result.reason()));
    String suite = "mqlab." + PlainText.line(name);
    String seconds = String.format(Locale.ROOT, "%.3f", millis / 1000.0);
    xml.writeStartElement("testsuite");
    xml.writeAttribute("name", suite);
    xml.writeAttribute("tests", Integer.toString(cases.size()));
    xml.writeAttribute("failures", count(cases, Verdict.FAIL));
    xml.writeAttribute("errors", count(cases, Verdict.UNKNOWN));
    xml.writeAttribute("skipped", "0");
    xml.writeAttribute("time", seconds);
    xml.writeAttribute("timestamp", PlainText.line(startedAt));
    for (int i = 0; i < cases.size(); i++) {
      xml.writeCharacters("\n  ");
      xml.writeStartElement("testcase");
      xml.writeAttribute("classname", suite);
      xml.writeAttribute("name", PlainText.line(cases.get(i).name()));
      // CI adds up the cases' times, so only the first carries the run's.
      xml.writeAttribute("time", i == 0 ? seconds : "0");
      writeOutcome(xml, cases.get(i));
      xml.writeEndElement();
    }
    xml.writeCharacters("\n");
    xml.writeEndElement();
  }

  private static void writeOutcome(XMLStreamWriter xml, CheckView check) throws XMLStreamException {
    String message =
        PlainText.line(
            check.explanation().isBlank()
                ? check.name() + ": " + check.verdict()
                : check.explanation());
    xml.writeStartElement(
        switch (check.verdict()) {
          case PASS -> "system-out";
          case FAIL -> "failure";
          case UNKNOWN -> "error";
        });
    if (check.verdict() != Verdict.PASS) {
      xml.writeAttribute("type", check.verdict().toString());
      xml.writeAttribute("message", message);
    }
    xml.writeCharacters(message);
    for (Pair figure : check.figures()) {
      xml.writeCharacters("\n" + PlainText.line(figure.name() + ": " + figure.value()));
    }
    xml.writeEndElement();
  }

  private static String count(List<CheckView> cases, Verdict verdict) {
    return Long.toString(cases.stream().filter(check -> check.verdict() == verdict).count());
  }
}
