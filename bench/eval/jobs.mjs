// The jobs, in terms that each kit can be given in its own way. A field is a type, or a list of choices.
export const jobs = {
  haircut: {
    job: 'to book a haircut',
    doneWhen: 'the guest has confirmed the details',
    fields: { name: 'text', service: ['cut', 'shave', 'trim'], day: 'date', time: 'time' },
    tool: { name: 'availableTimes', description: 'Use this whenever you offer times', result: '09:30, 13:00, 16:15' },
  },
  table: {
    job: 'to reserve a table',
    doneWhen: 'the guest has confirmed the reservation',
    fields: { name: 'text', guests: 'number', seating: ['inside', 'terrace'], phone: 'text' },
    optional: ['phone'],
  },
  refund: {
    job: 'to take a refund request',
    doneWhen: 'the customer says that the request is right',
    fields: { orderNumber: 'text', email: 'email', reason: ['damaged', 'late', 'wrong item'], wasOpened: 'boolean' },
    tool: { name: 'latestOrder', description: 'Finds the number of the latest order', result: 'Order number 00731' },
  },
}
