// What the runs wrote in an event. A reply is text, and is never read as Markdown or HTML.

const replyRows = data.replies.table ? createRecords(data.replies.table) : [];
const getEventReplies = createIndex(replyRows, "event_index");
const getRunReplies = createIndex(replyRows, "contestant");
const replyCounts = new Map(data.replies.counts);

const renderReplyText = (text) => h("pre.reply", { dir: "auto", tabindex: 0 }, text);

function renderReply(reply, answer, isOpen) {
  const details = joinDetails(
    answer && (answer.actions ? `picked ${formatPick(answer)}` : formatPick(answer)),
    answer && `regret ${formatMeasure(answer.regret)}`,
    reply.output_tokens != null && formatCount(reply.output_tokens, "token"),
    reply.stop_reason && `stop reason: ${reply.stop_reason}`);
  return h("details", { open: isOpen && "" },
    h("summary", {}, h("b", {}, renderBreakable(reply.contestant)), " ", renderDetail(details)),
    reply.reasoning && [h("h3", {}, "Reasoning"), renderReplyText(reply.reasoning), reply.text && h("h3", {}, "Reply")],
    reply.text && renderReplyText(reply.text),
    !reply.reasoning && !reply.text && renderNote("The reply is empty."));
}

// `names` are the runs with event detail, in the order to show them.
function renderRepliesCard(event, names, probe) {
  if (data.replies.status === "omitted") {
    return renderCard("Replies", renderNote("The models’ replies were left out of this page (sportsd report --no-replies)."));
  }
  const replies = names.flatMap((name) => getEventReplies(event.index).filter((reply) => reply.contestant === name));
  const omittedNames = names.filter((name) => getAnswer(name, "", event) && !replies.some((reply) => reply.contestant === name)
    && getRunReplies(name).length < replyCounts.get(name));
  if (!replies.length && !omittedNames.length) return null;
  return renderCard("Replies", h("div.replies", {},
    replies.map((reply) => renderReply(reply, getAnswer(reply.contestant, probe, event), replies.length === 1 || getSelectedRuns().includes(reply.contestant)))),
  omittedNames.length > 0 && renderNote(`The page holds up to ${formatCount(data.replies.maxTotalLength)} characters of replies, `,
    "from each run’s costliest decisions. It has none here for ", renderNameList(omittedNames), ". ",
    renderCode("sportsd report --model NAME"), " puts a run’s first, and the mart ", renderCode("replies"), " has them all."));
}
