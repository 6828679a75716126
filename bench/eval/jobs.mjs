// The jobs, in the terms of a dialogue file, from which each kit is set up in its own way.
const needed = (type, choices) => ({ type, choices, required: true })

export const jobs = {
  haircut: {
    job: 'to book a haircut',
    doneWhen: 'the guest has confirmed the details',
    fields: {
      name: needed('text'),
      service: needed('choice', ['cut', 'shave', 'trim']),
      day: needed('date'),
      time: needed('time'),
    },
    tool: { name: 'availableTimes', description: 'Use this whenever you offer times', result: '09:30, 13:00, 16:15' },
  },
  table: {
    job: 'to reserve a table',
    doneWhen: 'the guest has confirmed the reservation',
    fields: {
      name: needed('text'),
      guests: needed('number'),
      seating: needed('choice', ['inside', 'terrace']),
      phone: { type: 'text', required: false },
    },
  },
  refund: {
    job: 'to take a refund request',
    doneWhen: 'the customer says that the request is right',
    fields: {
      orderNumber: needed('text'),
      email: needed('email'),
      reason: needed('choice', ['damaged', 'late', 'wrong item']),
      wasOpened: needed('boolean'),
    },
    tool: { name: 'latestOrder', description: 'Finds the number of the latest order', result: 'Order number 00731' },
  },
}
