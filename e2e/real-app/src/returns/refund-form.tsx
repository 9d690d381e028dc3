import { useMutation } from "@tanstack/react-query";
import { Text } from "react-native-paper";
import { Button } from "@/kit/button";
import { api } from "@/lib/api";

interface Refund {
  id: number;
  cents: number;
}

function refundOrder(order: number) {
  // The bug: the API calls this field `amountCents`.
  return api<Refund>("POST", "/refunds", { order, amount: 1250 });
}

/** As a client with interceptors does, it sends from a promise's callback. */
function later(refund: object) {
  return Promise.resolve(refund).then(api.bind(null, "POST", "/refunds"));
}

export function RefundForm() {
  const refund = useMutation({ mutationFn: refundOrder });

  function refundOld() {
    // The bug: the API's reason is never shown.
    later({ order: 1, amountCents: 500 }).catch(() => {});
  }

  return (
    <>
      <Button text="Refund order 7" onPress={() => refund.mutate(7)} />
      <Button text="Refund order 1" onPress={refundOld} />
      {refund.data && <Text>{`Refunded ${refund.data.cents} cents`}</Text>}
    </>
  );
}
